#include "core/risk/reading/charge.h"

#include "core/base/text.h"
#include "core/risk/reading/sections.h"

#include <QRegularExpression>

namespace toolsluice::risk {

namespace {

QRegularExpression chargePattern(const QString& heading) {
    QString amount;
    QStringList patterns;
    for (const Section& section : readSections(embeddedText("charges.txt"))) {
        if (section.labels.contains("amount")) {
            amount = "(?:" + section.lines.join('|') + ')';
        } else if (section.labels.contains(heading)) {
            patterns += section.lines;
        }
    }
    return QRegularExpression(patterns.join('|').replace("AMOUNT", amount),
                              QRegularExpression::CaseInsensitiveOption |
                                  QRegularExpression::MultilineOption);
}

} // namespace

std::optional<QString> statedCharge(const QString& description) {
    constexpr qsizetype maxSearchedLength = 20'000;
    constexpr qsizetype denialReach = 40;
    constexpr qsizetype maxQuoteLength = 60;
    if (description.isEmpty()) {
        return std::nullopt; // A bare name is spared the compiling of the patterns.
    }
    static const QRegularExpression charge = chargePattern("charge");
    static const QRegularExpression denial = chargePattern("denial");
    // A lone surrogate would make the whole text unsearchable.
    const QString text = QString::fromUtf8(QStringView(description).left(maxSearchedLength).toUtf8());
    for (const QRegularExpressionMatch& match : charge.globalMatch(text)) {
        if (!QStringView(text).first(match.capturedStart()).right(denialReach).contains(denial)) {
            return visibleText(shortened(match.captured().trimmed(), maxQuoteLength));
        }
    }
    return std::nullopt;
}

} // namespace toolsluice::risk
