#pragma once

#include "core/policy/eval/call_line.h"

// What makes one call like another: the folders, hosts, commands and destinations that it names.
namespace toolsluice::policy {

/// What an argument holds, by its role, its name and its value.
enum class Meaning {
    Folder,
    Host,
    Command,
    Sql,
    /// The words, variables or shell that go with a command.
    CommandPart,
    /// A repository, its owner, a branch or a recipient.
    Destination,
    Amount,
    Name,
};

struct KeyArgument {
    ArgumentPath path;
    Meaning meaning = Meaning::Name;

    bool operator==(const KeyArgument&) const = default;
};

/// Returns the arguments that a rule could usefully test, masked or not, in the call's order.
std::vector<KeyArgument> keyArgumentsOf(const CallLine& call, const effects::ToolRoles& roles);

/// Whether an argument of this name, beside a command, changes what that runs.
bool isCommandPart(const QString& name);

/// Whether the argument names what a call acts on, or what it runs.
constexpr bool isTarget(Meaning meaning) {
    return meaning != Meaning::Amount && meaning != Meaning::Name;
}

/// The values at `path`, as a list. Fails if any was masked or cut, or if a step of the path is unclear.
Result<Json> valuesAt(const CallLine& call, const ArgumentPath& path);

/// The narrowest condition that is true of all `values` and of similar ones.
Condition coveringCondition(const KeyArgument& argument, const Json& values,
                            const effects::Environment& environment);

/// The conditions with which a rule of this kind picks out calls similar to `call`. The list is empty if no
/// argument sets the call apart. Fails if such an argument was masked or cut.
Result<std::vector<Condition>> similarityConditions(const CallLine& call, const effects::ToolRoles& roles,
                                                    RuleKind kind);

/// `values`, as a condition with `op` is to admit them: in a list of folders, a file stands for its
/// placeOf().
Json valuesToCover(Operator op, Json values, const effects::Environment& environment);

} // namespace toolsluice::policy
