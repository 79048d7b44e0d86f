#pragma once

#include "core/effects/arguments/member.h"
#include "core/effects/effect.h"
#include "core/effects/syntax.h"

namespace toolsluice::effects {

/// Whether a name, such as `args`, is that of the further words of a command beside it.
bool namesWordsOfCommand(const QStringList& nameWords);

/// Whether an array is the words of one command, as opposed to a list of lines.
bool holdsWordsOfCommand(const Member& member, const Json& array);

/// The members of one object that decide what a command in it runs: `args`, `env` and `shell`.
class CommandSiblings {
public:
    /// `members` must outlive it.
    CommandSiblings(const std::vector<Member>& members, Syntax syntax);

    /// Whether `member` is read as a part of a command, and so is none of its own.
    bool continuesCommand(const Member& member) const;

    /// The effects of a line, or of an array of words, that is in this object.
    Effects read(const Json& command);

private:
    void useShell(const QString& shell);
    void addVariables(const Json& variables);
    QStringList linesOf(const Json& command) const;

    Syntax m_syntax;
    std::vector<const Member*> m_argumentLists;
    /// The variables as assignments before a command, which is how the shell reader learns of them.
    QString m_assignments;
    /// The server hands the words to a shell, and may not quote them.
    bool m_joinsInShell = false;
    QString m_unclear;
    int m_commandCount = 0;
};

} // namespace toolsluice::effects
