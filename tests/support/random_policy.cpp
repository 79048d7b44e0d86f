#include "tests/support/random_policy.h"

#include "core/policy/operators/operator.h"
#include "tests/support/harness.h"

#include <QMap>

namespace toolsluice::test {

using policy::Operator;
using policy::Permission;

QStringList RandomPolicies::toolNames() {
    return {"read", "write_file", "sandbox.exec", "a/b~c", "größe"};
}

Json RandomPolicies::pickJson(const char* list) {
    return pick(json(list));
}

Json RandomPolicies::nextValue() {
    return pickJson(R"([0, 1, 5, 0.1, 2.5, -3, 9007199254740993, true, false, null, "", "5", "true", "main",
        "ls -l", "ls; id", "/srv/app/a", "/srv", "https://example.com/a", "https://a.example.org",
        "sk-madeupmadeupmadeup", "a \"b\"\n", [], ["main", "ls"], [1, 5], {"y": 5}, {"y": "main", "z": []}])");
}

Json RandomPolicies::nextOperand(Operator op) {
    // These are the lists that nextValue() often falls within.
    static const QMap<Operator, const char*> lists{
        {Operator::PathWithin, R"([["/srv/app"], ["/srv/app/", "/tmp"], []])"},
        {Operator::HostIn, R"([["example.com"], ["*.example.org", "Example.com"]])"},
        {Operator::CommandIn, R"([["ls"], ["git status", "main"]])"}};
    switch (policy::specOf(op).operand.kind) {
    case policy::OperandKind::Value:
        return nextValue();
    case policy::OperandKind::Values:
        return oneIn(8) ? Json::array() : Json::array({nextValue(), nextValue()});
    case policy::OperandKind::Text:
        return pickJson(R"(["^ls", "a", "^main$", "\\d+", ""])");
    case policy::OperandKind::Flag:
        return oneIn(2);
    case policy::OperandKind::Texts:
        return pickJson(lists.value(op, "[[]]"));
    case policy::OperandKind::Number:
        break;
    }
    return pickJson("[0, 1, 2.5, 5.0, -1, 9007199254740992, 1e300]");
}

std::optional<QString> RandomPolicies::nextMessage() {
    return oneIn(3) ? std::optional(pick(QStringList{"No.", "Not <b>%1</b> \"here\"\n", ""})) : std::nullopt;
}

policy::Rule RandomPolicies::nextRule() {
    policy::Rule rule{.onDeny = nextMessage()};
    for (int count = pick(std::array{0, 1, 1, 1, 1, 2, 2}); count > 0; --count) {
        const QString path = pick(QStringList{"x", "x", "x", "n", "n", "x.y", "x.*", "x.**", "**"});
        const Operator op = pick(policy::allOperators);
        rule.conditions.push_back({{path.split('.')}, op, SharedJson(nextOperand(op))});
    }
    return rule;
}

policy::Limit RandomPolicies::nextLimit() {
    policy::Limit limit{.counter = pick(QStringList{"calls", "spend", "read_rate"}),
                        .window = std::chrono::seconds(pick(std::array{10, 60, 60, 90, 3600, 86400, 172800})),
                        .max = pick(std::array{0.0, 0.3, 1.0, 3.0, 3.0, 10.0, 10.0}),
                        .scope = pick(policy::allScopes),
                        .onDeny = nextMessage()};
    if (oneIn(4)) {
        limit.increment = pick(std::array{0.1, 1.0, 2.0});
    } else if (oneIn(3)) {
        limit.incrementFrom = policy::ArgumentPath{{"n"}};
    }
    return limit;
}

policy::RuleSet RandomPolicies::nextChecks() {
    policy::RuleSet checks;
    for (const policy::RuleKind kind : policy::ruleKinds) {
        while (oneIn(5)) {
            checks.rules(kind).push_back(nextRule());
        }
    }
    while (oneIn(2)) {
        checks.limits.push_back(nextLimit());
    }
    return checks;
}

policy::Policy RandomPolicies::nextPolicy() {
    policy::Policy made{.schema = oneIn(8) ? std::optional<QString>("policy.schema.json") : std::nullopt,
                        .description = nextMessage(),
                        .unlisted = oneIn(2) ? Permission::Allow : Permission::Deny,
                        .resources = oneIn(8) ? Permission::Deny : Permission::Allow,
                        .prompts = oneIn(8) ? Permission::Deny : Permission::Allow};
    if (oneIn(4)) {
        made.hide << (oneIn(8) ? "*" : nextTool());
    }
    if (oneIn(3)) {
        made.allTools = nextChecks();
    }
    for (const QString& name : toolNames()) {
        if (!oneIn(4)) {
            const auto place = oneIn(2) ? made.tools.begin() : made.tools.end();
            made.tools.insert(place, {name, nextChecks()});
        }
    }
    return made;
}

policy::Policy RandomPolicies::nextGuardedPolicy() {
    // For each guardrail, entries that nextValue() often meets.
    static const std::array<QStringList, policy::guardrailKinds.size()> entries{{
        {"/srv/app/", "main", "!/srv/app/a", "~/a"},
        {"/srv", "*", "${project}/"},
        {"ls *", "id", "main"},
        {"select", "other"},
        {"example.com", "*.example.org"},
        {"acme/*", "main"},
        {"main", "5"},
        {"*@example.com", "main"},
    }};
    policy::Policy made = nextPolicy();
    while (!oneIn(3)) {
        const policy::GuardrailKind kind = pick(policy::guardrailKinds);
        policy::Guardrail& guardrail = made.guardrails[kind];
        const QString entry = pick(entries.at(static_cast<std::size_t>(kind)));
        guardrail.entries(pick(policy::allAnswers)) << entry;
        guardrail.otherwise = pick(policy::allAnswers);
        guardrail.onDeny = nextMessage();
    }
    for (const QString& name : toolNames()) {
        if (oneIn(2)) {
            const QString path = pick(QStringList{"x", "x", "x.y", "x.*", "n", "**"});
            made.roles[name].push_back({path.split('.'), pick(effects::allRoles)});
        }
    }
    return made;
}

QString RandomPolicies::nextTool() {
    return pick(toolNames());
}

Json RandomPolicies::nextArguments() {
    Json arguments = Json::object();
    if (!oneIn(6)) {
        const char* key = oneIn(12) ? "X" : "x";
        arguments[key] = nextValue();
    }
    if (!oneIn(6)) {
        arguments["n"] = oneIn(6) ? nextValue() : pickJson("[0, 0.1, 0.2, 1, 2]");
    }
    return arguments;
}

Duration RandomPolicies::nextPause() {
    return std::chrono::seconds(pick(std::array{0, 0, 0, 0, 1, 9, 10, 30, 59, 60, 3600, 86400}));
}

} // namespace toolsluice::test
