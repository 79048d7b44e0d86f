#include "core/risk/patterns.h"

#include "core/base/text.h"
#include "core/risk/reading/sections.h"

#include <re2/re2.h>

namespace toolsluice::risk {

Patterns::Patterns(const QString& file, const QString& heading) {
    QStringList lines;
    for (const Section& section : readSections(embeddedText(file))) {
        lines += section.labels.contains(heading) ? section.lines : QStringList();
    }
    const QString pattern = "(?i)(" + lines.join('|').replace(' ', "\\s+") + ')';
    m_any = std::make_shared<const RE2>(pattern.toStdString());
    if (lines.isEmpty() || !m_any->ok()) {
        qFatal("resources/risk/%s: [%s] is missing or does not compile", qPrintable(file),
               qPrintable(heading));
    }
}

std::optional<QString> Patterns::findIn(std::string_view text) const {
    std::string match;
    return RE2::PartialMatch({text.data(), text.size()}, *m_any, &match) ? std::optional(toQString(match))
                                                                         : std::nullopt;
}

bool Patterns::isIn(const QString& text) const {
    return RE2::PartialMatch(text.toStdString(), *m_any);
}

} // namespace toolsluice::risk
