#pragma once

#include "core/policy/eval/layers.h"

namespace toolsluice::audit {

/// Finds the best answer that an agent can get from a set of layers, by judging made-up calls with the real
/// evaluator. It takes every limit to have room.
class Trial {
public:
    Trial(policy::Layers layers, effects::Environment environment);

    /// The answer if the agent chooses all arguments freely. Guardrails have no part in it.
    policy::Verdict tryTool(const QString& tool) const;
    /// The answer if it must give this value at `path`, and chooses the other arguments freely.
    policy::Verdict tryValue(const QString& tool, const QStringList& path, const QString& value) const;
    /// Whether a rule looks at one of `keys`, or a limit adds one up. Any code gets round a rule that only
    /// stops some values, so `onlyRequirements` leaves those out.
    bool bounds(const QString& tool, const QStringList& keys, bool onlyRequirements) const;
    /// The folders that the layers' `allow` lists and `path_within` rules name.
    QStringList listedFolders() const;

    const policy::Layers& layers() const { return m_layers; }

private:
    std::vector<const policy::RuleSet*> checksOn(const QString& tool) const;
    policy::Verdict tryRules(const QString& tool, const QStringList& path, const Json& arguments) const;

    policy::Layers m_layers;
    /// The same, with only their guardrails and roles.
    policy::Layers m_guardrails;
    /// The entries of each layer, by tool name.
    std::vector<QHash<QString, const policy::RuleSet*>> m_entries;
    policy::EvaluationContext m_context;
};

} // namespace toolsluice::audit
