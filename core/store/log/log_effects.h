#pragma once

#include "core/store/log/log_row.h"

namespace toolsluice::store {

/// What a logged call did, in one line.
struct EffectsLine {
    /// "runs git push · changes the branch main", with the effect that decided first. It is untrusted text.
    QString text;
    /// JSON Pointers to the arguments that it speaks for.
    QSet<QString> arguments;
};

/// Reads no disk. The line is empty if the call has no effect, or all were masked or cut.
/// `showPath` may shorten the paths of files. Commands stay as they were written.
EffectsLine effectsLineOf(const LogRow& row, const effects::ToolRoles& roles,
                          const std::function<QString(const QString&)>& showPath = {});

/// The roles that the rows' policies give their tools today. It reads each file once.
class LoggedRoles {
public:
    const effects::ToolRoles& of(const LogRow& row);

private:
    std::map<QString, policy::Policy> m_policies;
};

} // namespace toolsluice::store
