#pragma once

#include "core/policy/lint/known_server.h"
#include "core/policy/model/edit.h"
#include "core/policy/operators/shapes.h"

// Moves what a condition says of one argument into a guardrail, which holds for every tool and spelling.
namespace toolsluice::policy {

struct GuardrailMove {
    GuardrailKind kind = GuardrailKind::Files;
    CheckAddress rule;
    Condition condition;
    /// What a call gets that the condition stops.
    Answer answer = Answer::Deny;
    /// The list that gets the entries. If it is Allow, `answer` becomes the guardrail's `otherwise`.
    Answer list = Answer::Deny;
    /// Empty if the user has to write them.
    QStringList entries;
    /// The condition stays unless the guardrail stops all that it was meant to.
    bool removesCondition = false;
    /// For arguments that the guardrail would miss, by tool.
    std::map<QString, effects::ToolRoles> roles;

    bool operator==(const GuardrailMove&) const = default;
};

/// Changes nothing if the move has no entries, or its condition is no longer there.
Policy applyMove(Policy policy, const GuardrailMove& move);

/// A sentence or two, for someone who edits the file.
QString describe(const GuardrailMove& move);

/// A condition on text that some guardrail could judge.
struct MovableCondition {
    effects::Role role = effects::Role::None;
    /// With the wildcards that its author meant.
    Shapes shapes;
    /// It has no roles yet, since finding those takes a look at every tool.
    GuardrailMove move;
    /// The guardrail says this already.
    bool isCovered = false;

    /// Whether the operand lists what is stopped, as opposed to what passes.
    bool stops() const { return move.list != Answer::Allow; }
};

class MovePlanner {
public:
    /// Both must outlive it.
    MovePlanner(const Policy& policy, const KnownServer& server) : m_policy(policy), m_server(server) {}

    /// The server's tools. They are read when first asked for.
    const std::vector<ReviewedTool>& tools() const;

    /// `condition` is a valid one of the rule at `address`.
    std::optional<MovableCondition> plan(const CheckAddress& address, const Condition& condition) const;
    /// The move with its roles. Nothing if it would change nothing, since the guardrail says it already.
    std::optional<GuardrailMove> complete(const MovableCondition& movable) const;

private:
    std::vector<const ReviewedTool*> toolsWith(const CheckAddress& address, const ArgumentPath& path) const;
    std::optional<effects::Role> roleOf(const CheckAddress& address, const Condition& condition) const;
    bool areFilesElsewhere(const std::optional<QString>& tool) const;
    const std::map<QString, effects::ToolRoles>& missingRoles(GuardrailKind kind) const;
    bool isJudged(const GuardrailMove& move) const;
    bool canAdd(const GuardrailMove& move) const;
    bool canRemove(const MovableCondition& movable) const;

    const Policy& m_policy;
    const KnownServer& m_server;
    mutable std::optional<std::vector<ReviewedTool>> m_tools;
    mutable std::map<GuardrailKind, std::map<QString, effects::ToolRoles>> m_missingRoles;
};

} // namespace toolsluice::policy
