#pragma once

#include "core/effects/arguments/member.h"
#include "core/effects/effect.h"

#include <QSet>

namespace toolsluice::effects {

/// The `owner` members of one object, which complete the names of the repositories in it.
class RepositoryOwners {
public:
    /// `members` must outlive it.
    explicit RepositoryOwners(const std::vector<Member>& members);

    bool isEmpty() const { return m_owners.empty(); }

    /// The repositories that `name`, a value of the member `repository`, may stand for.
    Effects read(const Member& repository, const QString& name) const;

private:
    std::vector<const Member*> m_owners;
    bool m_areTooMany = false;
    /// What the repositories' names have besides that word, such as "target" in `target_repo`.
    QSet<QString> m_qualifiers;
};

} // namespace toolsluice::effects
