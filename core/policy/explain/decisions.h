#pragma once

#include "core/policy/eval/layers.h"

// The parts of a decision, in words for a person. They quote untrusted text: show them through visibleText().
namespace toolsluice::policy {

/// A rule's name, taken apart without the layers, which may have changed since it was logged.
struct RuleName {
    LayerKind layer = LayerKind::Own;
    /// The entry of `extends` that leads to the rule's file, if one does.
    QString file;
    /// A JSON Pointer into that layer's policy.
    QString pointer;
};

/// Nothing for a built-in rule, or no rule.
std::optional<RuleName> parseRuleName(const QString& name);

/// Whether it names the flows of some layer. Such a call was stopped for what its agent had read.
bool isRuleOfFlows(const QString& name);

/// Whether it names the hosts of some layer's sandbox. Such a row is a connection, and no call.
bool isRuleOfSandbox(const QString& name);

/// "Every server", "Your organisation" or "Shared file ../team/base.json". Empty for the server's own policy.
QString describeLayer(const RuleName& rule);

/// "reads /srv/a.txt", "runs git push"
QString describe(const effects::EffectSummary& effect);

/// What follows "wants to": "read /srv/a.txt", "run git push"
QString describeIntent(const effects::EffectSummary& effect);

/// A line for each thing that a call is known or feared to do, without repeats.
QStringList describeEffects(const effects::Effects& effects);

} // namespace toolsluice::policy
