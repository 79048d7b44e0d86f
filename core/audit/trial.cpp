#include "core/audit/trial.h"

#include "core/json/json.h"
#include "core/policy/guardrails/path_entry.h"

namespace toolsluice::audit {

namespace {

using policy::Verdict;

policy::Layers onlyGuardrails(const policy::Layers& layers) {
    std::vector<policy::Layer> all = layers.all();
    for (policy::Layer& layer : all) {
        const policy::Policy& rules = layer.policy.policy();
        layer.policy = policy::CompiledPolicy(
            {.unlisted = policy::Permission::Allow, .guardrails = rules.guardrails, .roles = rules.roles});
    }
    const policy::CompiledPolicy own = all.back().policy;
    all.pop_back();
    return policy::Layers(own, std::move(all));
}

Json argumentsWith(const QStringList& path, const QString& value) {
    Json arguments = value;
    for (auto key = path.rbegin(); key != path.rend(); ++key) {
        arguments = *key == u"*" ? Json::array({arguments}) : Json::object({{key->toStdString(), arguments}});
    }
    return arguments;
}

/// Whether the condition looks at the value at `path`, at something inside it, or at all that it is in.
bool looksAt(const policy::Condition& condition, const QStringList& path) {
    const QStringList& own = condition.path.segments;
    const auto differ = std::ranges::mismatch(own, path);
    return !path.isEmpty() && (differ.in1 == own.end() || differ.in2 == path.end() || *differ.in1 == u"**");
}

/// The agent can meet a requirement on another argument, and steer clear of a rule that needs one.
void addUnavoidable(policy::RuleSet& kept, const policy::RuleSet& checks, const QStringList& path) {
    for (const policy::RuleKind kind : policy::ruleKinds) {
        for (policy::Rule rule : checks.rules(kind)) {
            const auto onOthers = std::erase_if(rule.conditions, [&](const policy::Condition& condition) {
                return !looksAt(condition, path);
            });
            if (onOthers == 0 || policy::isRequirement(kind)) {
                kept.rules(kind).push_back(std::move(rule));
            }
        }
    }
}

QStringList foldersIn(const policy::Rule& rule) {
    QStringList folders;
    for (const policy::Condition& condition : rule.conditions) {
        if (condition.op == policy::Operator::PathWithin) {
            for (const Json& folder : *condition.value) {
                folders << folder.get<QString>();
            }
        }
    }
    return folders;
}

QStringList foldersIn(const policy::RuleSet& checks) {
    QStringList folders;
    for (const policy::RuleKind kind : {policy::RuleKind::Require, policy::RuleKind::AskUnless}) {
        for (const policy::Rule& rule : checks.rules(kind)) {
            folders << foldersIn(rule);
        }
    }
    return folders;
}

Verdict stricter(Verdict one, Verdict other) {
    return one == Verdict::Deny || other == Verdict::Allow ? one : other;
}

} // namespace

Trial::Trial(policy::Layers layers, effects::Environment environment)
    : m_layers(std::move(layers)),
      m_guardrails(onlyGuardrails(m_layers)), m_context{.environment = std::move(environment)} {
    for (const policy::Layer& layer : m_layers.all()) {
        auto& entries = m_entries.emplace_back();
        for (const policy::ToolEntry& entry : layer.policy.policy().tools) {
            entries.insert(entry.name, &entry.checks);
        }
    }
}

Verdict Trial::tryTool(const QString& tool) const {
    return tryRules(tool, {}, Json::object());
}

Verdict Trial::tryValue(const QString& tool, const QStringList& path, const QString& value) const {
    const Json arguments = argumentsWith(path, value);
    return stricter(tryRules(tool, path, arguments),
                    m_guardrails.evaluate(tool, &arguments, m_context).verdict);
}

bool Trial::bounds(const QString& tool, const QStringList& keys, bool onlyRequirements) const {
    const auto isOnKey = [&](const policy::Rule& rule) {
        return std::ranges::any_of(rule.conditions, [&](const policy::Condition& condition) {
            return keys.contains(condition.path.segments.first());
        });
    };
    const auto addsUpKey = [&](const policy::Limit& limit) {
        return !onlyRequirements && limit.incrementFrom &&
               keys.contains(limit.incrementFrom->segments.first());
    };
    return std::ranges::any_of(checksOn(tool), [&](const policy::RuleSet* checks) {
        const auto hasRule = [&](policy::RuleKind kind) {
            return (policy::isRequirement(kind) || !onlyRequirements) &&
                   std::ranges::any_of(checks->rules(kind), isOnKey);
        };
        return std::ranges::any_of(policy::ruleKinds, hasRule) ||
               std::ranges::any_of(checks->limits, addsUpKey);
    });
}

QStringList Trial::listedFolders() const {
    QStringList entries;
    for (const policy::Layer& layer : m_layers.all()) {
        const policy::Policy& rules = layer.policy.policy();
        entries << rules.guardrails[policy::GuardrailKind::Files].entries(policy::Answer::Allow)
                << rules.guardrails[policy::GuardrailKind::Writes].entries(policy::Answer::Allow)
                << foldersIn(rules.allTools);
        for (const policy::ToolEntry& entry : rules.tools) {
            entries << foldersIn(entry.checks);
        }
    }
    QStringList folders;
    for (const QString& entry : std::as_const(entries)) {
        const QString folder = policy::portableEntryOf(entry).section('*', 0, 0);
        if (effects::isAnchored(folder)) {
            folders << effects::lexicalPath(
                effects::expandPlaceholder(folder, m_context.environment).value_or(folder));
        }
    }
    folders.removeDuplicates();
    return folders;
}

std::vector<const policy::RuleSet*> Trial::checksOn(const QString& tool) const {
    std::vector<const policy::RuleSet*> all;
    for (std::size_t at = 0; at < m_entries.size(); ++at) {
        all.push_back(&m_layers.all()[at].policy.policy().allTools);
        if (const policy::RuleSet* own = m_entries[at].value(tool)) {
            all.push_back(own);
        }
    }
    return all;
}

Verdict Trial::tryRules(const QString& tool, const QStringList& path, const Json& arguments) const {
    for (std::size_t at = 0; at < m_entries.size(); ++at) {
        const policy::CompiledPolicy& layer = m_layers.all()[at].policy;
        if (layer.isHidden(tool) ||
            (layer.policy().unlisted == policy::Permission::Deny && !m_entries[at].contains(tool))) {
            return Verdict::Deny;
        }
    }
    policy::Policy unavoidable{.unlisted = policy::Permission::Allow};
    for (const policy::RuleSet* checks : checksOn(tool)) {
        addUnavoidable(unavoidable.allTools, *checks, path);
    }
    return policy::CompiledPolicy(std::move(unavoidable)).evaluate(tool, &arguments, m_context).verdict;
}

} // namespace toolsluice::audit
