#include "core/risk/reading/sections.h"

#include "core/base/text.h"

#include <QFile>

namespace toolsluice::risk {

std::vector<Section> readSections(const QString& text) {
    std::vector<Section> sections;
    for (const QString& rawLine : text.split('\n')) {
        const QString line = rawLine.trimmed();
        if (line.startsWith('[') && line.endsWith(']')) {
            sections.push_back({.labels = line.mid(1).chopped(1).split(' ', Qt::SkipEmptyParts)});
        } else if (!line.isEmpty() && !line.startsWith('#') && !sections.empty()) {
            sections.back().lines.append(line);
        }
    }
    return sections;
}

QString embeddedText(const QString& name) {
    QFile file(":/risk/" + name);
    if (!file.open(QIODevice::ReadOnly)) {
        qFatal("This build lacks resources/risk/%s", qPrintable(name));
    }
    return toQString(file.readAll());
}

} // namespace toolsluice::risk
