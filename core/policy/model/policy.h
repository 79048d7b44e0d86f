#pragma once

#include "core/base/clock.h"
#include "core/effects/roles.h"
#include "core/json/json_fwd.h"
#include "core/policy/model/flows.h"
#include "core/policy/model/guardrail.h"
#include "core/policy/model/results.h"
#include "core/policy/model/sandbox.h"
#include "core/policy/operators/table.h"

#include <QStringList>

#include <array>
#include <map>
#include <optional>
#include <vector>

namespace toolsluice::policy {

enum class Permission { Allow, Deny };

/// The keys after `args.`, where `*` is each item of an array and a final `**` each string at any depth.
struct ArgumentPath {
    QStringList segments;

    bool hasWildcard() const { return segments.contains("*") || segments.contains("**"); }

    bool operator==(const ArgumentPath&) const = default;
};

struct Condition {
    ArgumentPath path;
    Operator op = Operator::Eq;
    SharedJson value;

    bool operator==(const Condition&) const = default;
};

/// Holds when all of its conditions do, so always when there are none.
struct Rule {
    std::vector<Condition> conditions;
    std::optional<QString> onDeny;

    bool operator==(const Rule&) const = default;
};

enum class RuleKind { Require, DenyIf, AskUnless, AskIf };

inline constexpr std::array ruleKinds{RuleKind::Require, RuleKind::DenyIf, RuleKind::AskUnless,
                                      RuleKind::AskIf};

/// Whether a call must satisfy such a rule, as opposed to being stopped by it.
constexpr bool isRequirement(RuleKind kind) {
    return kind == RuleKind::Require || kind == RuleKind::AskUnless;
}

constexpr bool asksPerson(RuleKind kind) {
    return kind == RuleKind::AskUnless || kind == RuleKind::AskIf;
}

enum class Scope { Grant, Session, Server };

inline constexpr std::array allScopes{Scope::Grant, Scope::Session, Scope::Server};

inline constexpr std::array<Duration, 3> namedWindows{std::chrono::minutes(1), std::chrono::hours(1),
                                                      std::chrono::days(1)};

struct Limit {
    QString counter;
    Duration window = std::chrono::minutes(1);
    double max = 0;
    Scope scope = Scope::Grant;
    /// What a call costs: `increment`, the number at `incrementFrom`, or else 1.
    std::optional<double> increment;
    std::optional<ArgumentPath> incrementFrom;
    std::optional<QString> onDeny;

    bool operator==(const Limit&) const = default;
};

/// The checks on one tool, or on all.
struct RuleSet {
    std::array<std::vector<Rule>, ruleKinds.size()> rulesByKind;
    std::vector<Limit> limits;

    std::vector<Rule>& rules(RuleKind kind) { return rulesByKind.at(static_cast<std::size_t>(kind)); }
    const std::vector<Rule>& rules(RuleKind kind) const {
        return rulesByKind.at(static_cast<std::size_t>(kind));
    }
    std::size_t ruleCount() const {
        std::size_t count = 0;
        for (const std::vector<Rule>& ofOneKind : rulesByKind) {
            count += ofOneKind.size();
        }
        return count;
    }
    bool isEmpty() const { return ruleCount() == 0 && limits.empty(); }

    bool operator==(const RuleSet&) const = default;
};

struct ToolEntry {
    QString name;
    RuleSet checks;

    bool operator==(const ToolEntry&) const = default;
};

/// One policy.json, normalised. A default-constructed policy denies everything.
struct Policy {
    std::optional<QString> schema;
    std::optional<QString> description;
    /// For tools that are not in `tools`.
    Permission unlisted = Permission::Deny;
    QStringList hide;
    Permission resources = Permission::Allow;
    Permission prompts = Permission::Allow;
    RuleSet allTools;
    /// In the order read.
    std::vector<ToolEntry> tools;
    /// Other policy files, as written. Each is a layer of its own.
    QStringList extends;
    Guardrails guardrails;
    /// By tool name. None is empty.
    std::map<QString, effects::ToolRoles> roles;
    ResultRules results;
    FlowRules flows;
    std::optional<SandboxRules> sandbox;

    const effects::ToolRoles& rolesOf(const QString& tool) const {
        static const effects::ToolRoles none;
        const auto found = roles.find(tool);
        return found == roles.end() ? none : found->second;
    }

    bool operator==(const Policy&) const = default;
};

} // namespace toolsluice::policy
