#include "gui/widgets/icons.h"

#include <QDir>

namespace toolsluice::gui {

QIcon iconNamed(const QString& name) {
    QIcon icon;
    for (const QFileInfo& file : QDir(":/icons").entryInfoList({name + "-*.png"})) {
        icon.addFile(file.filePath());
    }
    return icon;
}

} // namespace toolsluice::gui
