#pragma once

#include <QString>

class QFileDevice;
class QSaveFile;

// Who may open a file. Windows ignores Qt's permission flags, and needs an access list.
namespace toolsluice {

bool restrictToOwner(QFileDevice& openFile);
bool restrictToOwner(const QString& path);

/// Gives the open file the access of the one that it will replace.
bool keepAccess(QSaveFile& file);

} // namespace toolsluice
