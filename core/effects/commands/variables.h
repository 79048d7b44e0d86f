#pragma once

#include "core/effects/commands/named_things.h"

namespace toolsluice::effects {

/// The variables whose values are certain at one place in a line. Whoever leaves a part of the line that may
/// not have run forgets what it assigned.
class Variables {
public:
    /// A point in the line. Later ones are greater.
    using Mark = int;

    explicit Variables(bool areFollowed = true) : m_areFollowed(areFollowed) {}

    bool canHold(const QString& name, const CommandWord& value) const;
    /// `bases` are where the shell is, on which a glob and `$PWD` depend.
    void assign(const QString& name, const CommandWord& value, const ShellBases& bases);
    void forget(const QString& name);
    void forgetSince(Mark mark);
    void forgetAll();
    Mark mark() const { return m_latest; }

    /// Null unless it was assigned after `scope`, and still means the same in `bases`.
    const CommandWord* use(const QString& name, Mark scope, const ShellBases& bases);

    void enterLoop() { m_loops.push_back(m_latest); }
    void leaveLoop() { m_loops.pop_back(); }

    /// Something can change variables behind the line's back.
    void distrust() { m_isDistrusted = true; }
    /// A value that was used may have been wrong, so the line must be read again without any.
    bool hasMisled() const { return m_isDistrusted && m_wasUsed; }

private:
    struct Known {
        CommandWord value;
        ShellBases bases;
        Mark mark = 0;
        bool wasUsedInLoop = false;
    };

    QHash<QString, Known> m_known;
    std::vector<Mark> m_loops;
    Mark m_latest = 0;
    bool m_areFollowed;
    bool m_wasUsed = false;
    bool m_isDistrusted = false;
};

/// Puts `value` in the place of the expansion at `index`, if the shell would make just that of it. Returns
/// whether it did.
bool fillIn(std::vector<detect::shell::Part>& parts, std::size_t index, const CommandWord& value,
            bool isWhole);

} // namespace toolsluice::effects
