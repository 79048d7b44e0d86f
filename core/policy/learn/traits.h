#pragma once

#include "core/policy/eval/call_line.h"

// What makes one call like another: the folders, hosts and commands that it names.
namespace toolsluice::policy {

/// What an argument holds, by its name and its value.
enum class Subject { Folder, Host, Command, Amount, Name };

struct Trait {
    ArgumentPath path;
    Subject subject = Subject::Name;

    bool operator==(const Trait&) const = default;
};

/// The arguments that a rule could hold on to, masked or not, in the call's order.
std::vector<Trait> traitsOf(const CallLine& call);

/// Whether it says where a call reaches, or what it runs.
constexpr bool isReach(Subject subject) {
    return subject == Subject::Folder || subject == Subject::Host || subject == Subject::Command;
}

/// The values at `path`, as a list. Fails if any was masked or cut, or if the way there is unclear.
Result<Json> valuesAt(const CallLine& call, const ArgumentPath& path);

/// The least condition that holds for all `values` and their like.
Condition coveringCondition(const Trait& trait, const Json& values);

/// What a call must meet to be let through as one like `call`; or else, to be stopped as one.
/// Empty if the call has nothing to tell it from others. Fails if what does was masked or cut.
Result<std::vector<Condition>> likeness(const CallLine& call, RuleKind kind);

} // namespace toolsluice::policy
