#include "core/detect/sql/vocabulary.h"

#include <QFile>
#include <QHash>
#include <QStringList>

#include <algorithm>

namespace toolsluice::detect::sql {

namespace {

void addHeading(Entry& entry, const QString& heading) {
    // In the order of `Sense`.
    static const QStringList senses{"first",    "anywhere", "alone",    "clause",  "dynamic",
                                    "operand",  "follows",  "declares", "defines", "shown",
                                    "harmless", "sequence", "bare",     "pragma",  "setting"};
    const auto* kind = std::ranges::find(sqlKinds, heading, nameOf);
    if (kind != sqlKinds.end()) {
        entry.kinds.insert(*kind);
    } else if (senses.contains(heading)) {
        entry.senses.set(senses.indexOf(heading));
    } else {
        qFatal("resources/sql has the unknown heading %s", qPrintable(heading));
    }
}

void addEntries(QHash<QString, Entry>& entries, const QString& path) {
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly)) {
        qFatal("%s is not compiled in", qPrintable(path));
    }
    QStringList headings;
    for (const QString& line : QString::fromUtf8(file.readAll()).split('\n')) {
        if (line.startsWith('[')) {
            headings = line.sliced(1).chopped(1).split(' ');
            continue;
        }
        for (const QString& words : line.left(line.indexOf('#')).split(' ', Qt::SkipEmptyParts)) {
            for (const QString& heading : std::as_const(headings)) {
                addHeading(entries[words], heading);
            }
            for (qsizetype at = words.indexOf('+'); at > 0; at = words.indexOf('+', at + 1)) {
                entries[words.first(at)].senses.set(static_cast<std::size_t>(Sense::Prefix));
            }
        }
    }
}

} // namespace

const Entry& lookUp(const QString& words) {
    static const Entry unknown;
    static const QHash<QString, Entry> entries = [] {
        QHash<QString, Entry> all;
        for (const char* path : {":/sql/keywords.txt", ":/sql/functions.txt", ":/sql/pragmas.txt"}) {
            addEntries(all, path);
        }
        return all;
    }();
    const auto found = entries.constFind(words);
    return found == entries.constEnd() ? unknown : *found;
}

} // namespace toolsluice::detect::sql
