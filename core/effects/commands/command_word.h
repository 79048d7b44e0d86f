#pragma once

#include "core/detect/shell/syntax.h"

#include <QString>

#include <vector>

namespace toolsluice::effects {

/// One word as its program gets it, so far as that can be told.
struct CommandWord {
    /// A folder that the shell puts in.
    enum class Anchor { None, Home, Current };

    /// Without its quotes. An expansion is as written, and the home folder is "$HOME".
    QString text;
    /// For a glob, the text with a backslash before each plain character that a glob would read.
    QString pattern;
    /// Where the first part that is not known starts, or -1.
    qsizetype computedAt = -1;
    Anchor anchor = Anchor::None;
    qsizetype anchorAt = 0;
    /// It may become any words at all.
    bool maySplit = false;
    /// It may become several words, which all start as this one does.
    bool mayRepeat = false;
    /// It is computed, but as a path or a number, so it is no flag.
    bool isNeverFlag = false;
    /// It holds a variable that is named like a credential.
    bool holdsSecret = false;
    /// It holds the output of a download.
    bool isDownloaded = false;

    bool isComputed() const { return computedAt >= 0; }
    bool isGlob() const { return !pattern.isEmpty(); }
    /// The program gets exactly `text`.
    bool isLiteral() const { return !isComputed() && !isGlob() && anchor == Anchor::None; }
    /// The start of the text that no expansion or glob can change.
    QStringView knownStart() const;
    /// What follows the first `count` characters.
    CommandWord after(qsizetype count) const;
    /// The first `count` characters.
    CommandWord before(qsizetype count) const;
    /// The part that starts at `index` is computed.
    void computeFrom(qsizetype index);
};

using CommandWords = std::vector<CommandWord>;

struct Expansion {
    /// False once the line has assigned HOME or PWD.
    bool knowsFolders = true;
    /// The word is an assignment or a here-document, which is neither split nor a glob.
    bool isWhole = false;
};

/// Appends one argument, or several for a brace list.
void expandWord(const detect::shell::Word& word, Expansion how, CommandWords& arguments);

/// `text` as a glob that matches only itself.
QString escapedForGlob(QStringView text);
/// In `pattern`, `*` stands for any text.
bool matchesStars(QStringView pattern, QStringView text);

} // namespace toolsluice::effects
