#pragma once

#include "core/policy/eval/layers.h"
#include "core/policy/learn/entries.h"
#include "core/tool/tool.h"

namespace toolsluice::policy {

/// The call for which a guardrail has to make room.
struct StoppedCall {
    const effects::Effects& effects;
    const effects::Environment& environment;
    /// The layer that holds the guardrail.
    LayerKind layer = LayerKind::Own;
    /// Allow, or Ask.
    Answer wanted = Answer::Allow;
    QString tool;
    /// An `allow` entry is to hold for that tool alone.
    bool isForOneTool = false;
};

/// Makes room for the first effect that the entry, or the `otherwise`, at `address` stops. An entry of `deny`
/// or `ask` goes on stopping all else that it did. The error says why a guardrail cannot say that.
Result<> makeRoom(Guardrails& guardrails, const GuardrailAddress& address, const StoppedCall& call);

/// Puts the entry last in `list`, and takes it out of the lists that it overrides.
void addRestriction(Guardrails& guardrails, Answer list, const Restriction& restriction);

/// Gives a role to each argument that only its definition shows to have effects for this guardrail. That
/// loosens nothing.
void addMissingRoles(Policy& policy, GuardrailKind kind, const std::vector<Tool>& tools);

/// What a person might not expect of the change, a sentence each.
QStringList sideEffectsOf(const Guardrails& before, const Guardrails& after);

} // namespace toolsluice::policy
