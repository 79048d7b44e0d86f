#include "core/policy/format/writer.h"

#include "core/json/json.h"
#include "core/policy/format/guardrail_format.h"
#include "core/policy/format/result_format.h"
#include "core/policy/format/sandbox_format.h"
#include "core/policy/model/values.h"
#include "core/policy/operators/operator.h"

#include <algorithm>

namespace toolsluice::policy {

namespace {

void writeIfSet(Json& object, const char* key, const std::optional<QString>& text) {
    if (text) {
        object[key] = *text;
    }
}

Json ruleJson(const Rule& rule) {
    Json conditions = Json::array();
    for (const Condition& condition : rule.conditions) {
        conditions.push_back({{"path", formatPath(condition.path)},
                              {"op", nameOf(condition.op)},
                              {"value", *condition.value}});
    }
    Json object = Json::object();
    object["conditions"] = std::move(conditions);
    writeIfSet(object, "on_deny", rule.onDeny);
    return object;
}

Json limitJson(const Limit& limit) {
    const std::optional<QString> name = windowName(limit.window);
    const double seconds = std::chrono::duration<double>(limit.window).count();
    Json object{{"counter", limit.counter},
                {"window", name ? Json(*name) : plainNumber(seconds)},
                {"max", plainNumber(limit.max)},
                {"scope", nameOf(limit.scope)}};
    if (limit.increment) {
        object["increment"] = plainNumber(*limit.increment);
    }
    if (limit.incrementFrom) {
        object["increment_from"] = formatPath(*limit.incrementFrom);
    }
    writeIfSet(object, "on_deny", limit.onDeny);
    return object;
}

Json checksJson(const RuleSet& checks) {
    Json object = Json::object();
    for (const RuleKind kind : ruleKinds) {
        for (const Rule& rule : checks.rules(kind)) {
            object[nameOf(kind).toStdString()].push_back(ruleJson(rule));
        }
    }
    for (const Limit& limit : checks.limits) {
        object["limits"].push_back(limitJson(limit));
    }
    return object;
}

bool checksUseExtensions(const RuleSet& checks) {
    const auto isExtendedRule = [](const Rule& rule) {
        return std::ranges::any_of(rule.conditions,
                                   [](const Condition& each) { return usesExtensions(each); });
    };
    const auto isExtendedKind = [&](RuleKind kind) {
        const std::vector<Rule>& rules = checks.rules(kind);
        return asksPerson(kind) ? !rules.empty() : std::ranges::any_of(rules, isExtendedRule);
    };
    const auto isExtendedLimit = [](const Limit& limit) {
        return limit.scope != Scope::Grant || !windowName(limit.window);
    };
    return std::ranges::any_of(ruleKinds, isExtendedKind) ||
           std::ranges::any_of(checks.limits, isExtendedLimit);
}

} // namespace

bool usesExtensions(const Condition& condition) {
    return specOf(condition.op).isExtension || condition.path.hasWildcard();
}

bool usesExtensions(const Policy& policy) {
    return !policy.extends.isEmpty() || !policy.guardrails.isEmpty() || !policy.roles.empty() ||
           policy.results != ResultRules() || policy.flows != FlowRules() || policy.sandbox ||
           policy.resources == Permission::Deny || policy.prompts == Permission::Deny ||
           policy.allTools.ruleCount() > 0 || checksUseExtensions(policy.allTools) ||
           std::ranges::any_of(policy.tools, checksUseExtensions, &ToolEntry::checks);
}

QByteArray writePolicy(const Policy& policy) {
    Json document = Json::object();
    document["version"] = usesExtensions(policy) ? "1+ext" : "1";
    writeIfSet(document, "$schema", policy.schema);
    writeIfSet(document, "description", policy.description);
    document["default"] = nameOf(policy.unlisted);
    for (const QString& tool : policy.hide) {
        document["hide"].push_back(Json(tool));
    }
    if (policy.resources == Permission::Deny) {
        document["resources"] = "deny";
    }
    if (policy.prompts == Permission::Deny) {
        document["prompts"] = "deny";
    }
    writeGuardrailKeys(policy, document);
    writeResultAndFlowKeys(policy, document);
    if (policy.sandbox) {
        document["sandbox"] = sandboxJson(*policy.sandbox);
    }
    if (!policy.allTools.isEmpty()) {
        document["all_tools"] = checksJson(policy.allTools);
    }
    if (!policy.tools.empty()) {
        Json& tools = document["tools"] = Json::object();
        tools.get_ref<Json::object_t&>().reserve(policy.tools.size());
        for (const ToolEntry& entry : policy.tools) {
            appendMember(tools, entry.name.toStdString(), checksJson(entry.checks));
        }
    }
    return prettyJson(document) + '\n';
}

} // namespace toolsluice::policy
