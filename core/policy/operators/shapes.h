#pragma once

#include "core/json/json_fwd.h"

#include <QStringList>

#include <optional>

namespace toolsluice::policy {

/// The texts that an operand matches, in one form for every operator, so that lint can tell what was meant.
/// Each is plain text with marks in it. The marks are code points that Unicode keeps out of any text.
struct Shapes {
    /// Stands where the operand asks for any text, as `.*` does.
    static constexpr QChar gap{0xFDD0};
    /// Stands at an end that the operand does not tie down.
    static constexpr QChar openEnd{0xFDD1};
    static constexpr qsizetype maxCount = 256;

    QStringList texts;
    /// If not set, some gap admits less than any text, or there were too many texts to list.
    bool isExact = true;
    /// The operand is compared as it stands, so a `*` in it is no wildcard.
    bool isLiteral = false;
    bool ignoresCase = false;

    static bool isMark(QChar each) { return each == gap || each == openEnd; }
};

/// The operand's text, or each text of its list, between `before` and `after`. Nothing if it holds no text.
std::optional<Shapes> shapesOfTexts(const Json& operand, const QString& before = {},
                                    const QString& after = {});

/// Of an RE2 pattern, as its author meant it: see whyPatternNeverMatches().
std::optional<Shapes> shapesOfPattern(const Json& operand);
/// Finds patterns that are valid, but were written for another language.
std::optional<QString> whyPatternNeverMatches(const Json& operand);

} // namespace toolsluice::policy
