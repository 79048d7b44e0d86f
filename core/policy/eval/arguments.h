#pragma once

#include "core/policy/model/policy.h"
#include "core/policy/operators/operator.h"

#include <functional>
#include <set>
#include <string>

namespace toolsluice::policy {

/// One place in a call's arguments that a path leads to.
struct PathMatch {
    /// Null if there is nothing there.
    const Json* value = nullptr;
    /// Set if a step of the path is unclear or redacted, in which case there is no value.
    std::optional<Outcome> problem;
    /// The value is there, but all or part of it was redacted.
    bool isRedacted = false;
    /// A JSON Pointer into the arguments; valid during the visit.
    std::string_view pointer;
};

/// Follows paths into a call's arguments.
class Arguments {
public:
    using Visitor = std::function<void(const PathMatch&)>;
    /// Whether `**` also visits each key, as a string with its object's pointer.
    enum class Keys { Skip, Visit };

    /// `root` is null if the call has no arguments.
    Arguments(const Json* root, const QStringList& redacted);

    /// Visits one place, or with a wildcard any number of them.
    void visit(const ArgumentPath& path, const Visitor& visitor, Keys keys = Keys::Skip) const;

private:
    class Walk;

    const Json* m_root;
    std::set<std::string> m_redacted;
};

} // namespace toolsluice::policy
