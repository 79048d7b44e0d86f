#pragma once

#include "core/effects/roles.h"
#include "core/json/json_fwd.h"

namespace toolsluice::effects {

/// A member of an object in a call's arguments, with what its name and the policy say of it.
struct Member {
    const Json* value = nullptr;
    QString key;
    QStringList words;
    std::optional<Role> role;
    /// Null if the role is by its name.
    const RoleAssignment* assignment = nullptr;

    bool isFile() const { return role == Role::Read || role == Role::Write; }
    bool startsWith(std::initializer_list<QStringView> any) const {
        return !words.isEmpty() && isAmong(words.first(), any);
    }
    bool endsWith(std::initializer_list<QStringView> any) const {
        return !words.isEmpty() && isAmong(words.last(), any);
    }
};

} // namespace toolsluice::effects
