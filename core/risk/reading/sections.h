#pragma once

#include <QStringList>

#include <vector>

namespace toolsluice::risk {

/// A `[label label]` line of a file in resources/risk, with the lines below it.
struct Section {
    QStringList labels;
    QStringList lines;
};

/// Skips blank lines, `#` comments and whatever precedes the first heading.
std::vector<Section> readSections(const QString& text);

/// The text of a file in resources/risk. They are compiled in, so a missing one ends the program.
QString embeddedText(const QString& name);

} // namespace toolsluice::risk
