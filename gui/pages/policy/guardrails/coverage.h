#pragma once

#include "core/policy/model/policy.h"

// Which of a server's arguments each guardrail judges.
namespace toolsluice::gui {

class ToolCatalog;

/// An argument that can hold text, with its role under a policy.
struct ToolArgument {
    QString tool;
    QStringList path;
    std::optional<effects::Role> role;

    /// "edits.path"
    QString name() const;
};

/// In the server's order. An argument that the policy assigns nothing has the role that its definition shows,
/// unless that is `none`.
std::vector<ToolArgument> argumentsOf(const ToolCatalog& catalog, const policy::Policy& policy);

/// Whether the guardrail judges what such an argument holds, or what a command in it names.
bool covers(policy::GuardrailKind kind, std::optional<effects::Role> role);
/// Whether such an argument is reason to show the guardrail's card.
bool callsFor(policy::GuardrailKind kind, std::optional<effects::Role> role);

/// Whether there are files among the arguments, and each lies in a repository that its tool names.
bool takesOnlyRepositoryFiles(const std::vector<ToolArgument>& arguments);

/// The tools that run unasked and may change things, while no guardrail of `policy` judges any of their
/// `arguments`. None unless a guardrail limits the server to a list.
QStringList toolsBeyondGuardrails(const ToolCatalog& catalog, const policy::Policy& policy,
                                  const std::vector<ToolArgument>& arguments);

/// The roles that the tools' definitions show, and that `policy` lacks.
std::vector<ToolArgument> missingRoles(const ToolCatalog& catalog, const policy::Policy& policy);

/// `argument` must have a role.
void assignRole(policy::Policy& policy, const ToolArgument& argument);

} // namespace toolsluice::gui
