#pragma once

#include "core/policy/model/policy.h"
#include "core/policy/operators/operator.h"

#include <functional>
#include <set>
#include <string>

namespace toolsluice::policy {

/// What a path leads to, at one place in a call's arguments.
struct Place {
    /// Null if there is nothing there.
    const Json* value = nullptr;
    /// Set if the way there is unclear or redacted, in which case there is no value.
    std::optional<Outcome> obstacle;
    /// The value is there, but all or part of it was redacted.
    bool isRedacted = false;
    /// A JSON Pointer into the arguments; valid during the visit.
    std::string_view pointer;
};

/// A call's arguments, as paths see them.
class Arguments {
public:
    using Visitor = std::function<void(const Place&)>;

    /// `root` is null if the call has no arguments.
    Arguments(const Json* root, const QStringList& redacted);

    /// Visits one place, or with a wildcard any number of them.
    void visit(const ArgumentPath& path, const Visitor& visitor) const;

private:
    class Walk;

    const Json* m_root;
    std::set<std::string> m_redacted;
};

} // namespace toolsluice::policy
