#pragma once

#include "core/base/result.h"

#include <QMap>

namespace toolsluice::gui {

/// Reads NAME=value lines as people type them or paste them from a shell or a .env file: blank lines,
/// comments, `export`, and quotes, inside which a value may span lines.
Result<QMap<QString, QString>> readEnvironmentText(const QString& text);

/// Text that readEnvironmentText() reads back unchanged.
QString writeEnvironmentText(const QMap<QString, QString>& environment);

/// Without the matching quotes around it, if it has them.
QString withoutQuotes(const QString& text);

} // namespace toolsluice::gui
