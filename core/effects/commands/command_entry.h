#pragma once

#include "core/base/result.h"
#include "core/effects/effect.h"

namespace toolsluice::effects {

/// Maybe means that a computed word decides.
enum class Match { No, Maybe, Yes };

/// One entry of the `commands` guardrail: words, "@read-only" or "@dangerous". Cheap to copy.
class CommandEntry {
public:
    /// The error is a sentence that says how to write it.
    static Result<CommandEntry> parse(const QString& text);

    /// As an entry of `deny` or `ask`: the program by its base name, and the other words in any order.
    Match restricts(const Command& command) const;
    /// As an entry of `allow`: exactly these words, or with a final `*` any more.
    bool admits(const Command& command) const;

private:
    struct Parts;
    std::shared_ptr<const Parts> m_parts;
};

/// A wrapper such as `timeout 5` or `sh -c`, whose inner commands are effects of their own. It meets the
/// `deny` and `ask` entries, and needs none in `allow`.
bool isPlainWrapper(const Command& command);

/// The narrowest `allow` entry for this command and its like, such as "npm test *". Nothing if no entry can
/// admit it.
std::optional<QString> entryAdmitting(const Command& command);
/// The `deny` entry for this command and its like, such as "git push".
std::optional<QString> entryRestricting(const Command& command);

/// What the named sets hold, one line for each program or form, for a person to read.
QStringList describeReadOnlyCommands();
QStringList describeDangerousCommands();

} // namespace toolsluice::effects
