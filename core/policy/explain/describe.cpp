#include "core/policy/explain/describe.h"

#include "core/base/text.h"
#include "core/json/json.h"
#include "core/policy/guardrails/named_sets.h"
#include "core/policy/model/names.h"
#include "core/policy/model/values.h"
#include "core/policy/operators/operator.h"

#include <algorithm>

namespace toolsluice::policy {

namespace {

QString valueWords(const Json& value) {
    if (value.is_number()) {
        return numberText(value);
    }
    const bool isBare = value.is_string() && !value.get<QString>().trimmed().isEmpty();
    return shortened(isBare ? value.get<QString>() : toQString(compactJson(value)), 200);
}

QString operandWords(const Condition& condition) {
    const Json& value = *condition.value;
    const OperatorSpec& spec = specOf(condition.op);
    if (!spec.operand.isList() || !value.is_array()) {
        return valueWords(value);
    }
    constexpr std::size_t maxShown = 20;
    QStringList items;
    for (std::size_t i = 0; i < std::min(value.size(), maxShown); ++i) {
        items << valueWords(value[i]);
    }
    if (value.size() > maxShown) {
        items << QString("%1 more").arg(value.size() - maxShown);
    }
    return items.isEmpty() ? "(an empty list)" : items.join(spec.listSeparator);
}

QString conditionWords(const Condition& condition, RuleKind kind, const QString& phrase) {
    const bool isFlag = specOf(condition.op).operand.kind == OperandKind::Flag;
    return describe(condition.path, kind) + ' ' + phrase +
           (isFlag ? QString() : ' ' + operandWords(condition));
}

QString counted(std::size_t count, const QString& noun) {
    return QString::number(count) + ' ' + noun + (count == 1 ? "" : "s");
}

bool countsCalls(const Limit& limit) {
    return !limit.incrementFrom && limit.increment.value_or(1) == 1;
}

/// "10 a minute", "50000 in amount a day"
QString shortAllowance(const Limit& limit) {
    const QString window = describeWindow(limit.window);
    const QString every = !windowName(limit.window) ? "per " : window == u"hour" ? "an " : "a ";
    const QString what = limit.incrementFrom  ? " in " + describe(*limit.incrementFrom)
                         : countsCalls(limit) ? ""
                                              : " points";
    return numberText(limit.max) + what + ' ' + every + window;
}

QString verbOf(Answer answer) {
    constexpr std::array verbs{"allow", "ask me about", "deny"};
    return verbs.at(static_cast<std::size_t>(answer));
}

std::optional<QString> guardrailWords(const Guardrails& guardrails, const GuardrailAddress& address) {
    const Answer answer = address.list.value_or(guardrails[address.kind].otherwise);
    const QString start = describe(address.kind) + ": " + verbOf(answer) + ' ';
    if (!address.list) {
        // What is unclear is never allowed, and is logged under this rule.
        return start + (answer == Answer::Allow ? "anything else, but ask me about what is unclear"
                                                : "anything else");
    }
    const std::optional<QString> entry = findEntry(guardrails, address);
    return entry ? std::optional(start + describeEntry(address.kind, *entry)) : std::nullopt;
}

std::optional<QString> roleWords(const Policy& policy, const QString& pointer) {
    for (const auto& [tool, roles] : policy.roles) {
        for (const effects::RoleAssignment& each : roles) {
            if (pointer == pointerToRole(tool, each)) {
                return QString("%1: %2 holds %3").arg(tool, each.path.join('.'), describe(each.role));
            }
        }
    }
    return std::nullopt;
}

/// The sentence for a switch of `results` or `flows`, or the hosts of `sandbox`.
std::optional<QString> resultKeyWords(const Policy& policy, const QString& pointer) {
    const auto handled = [](Handling handling, const QString& what) {
        constexpr std::array forms{"Results: leave %1 in them", "Results: mask %1",
                                   "Results: block those that hold %1"};
        return QString(forms.at(static_cast<std::size_t>(handling))).arg(what);
    };
    if (pointer == u"/results/secrets") {
        return handled(policy.results.secrets, "secrets");
    }
    if (pointer == u"/results/personal") {
        return handled(policy.results.personal, "personal data");
    }
    if (pointer == u"/results/hidden_text") {
        return policy.results.stripsHiddenText ? "Results: strip hidden text"
                                               : handled(Handling::Allow, "hidden text");
    }
    if (pointer == flowsRule) {
        return "Flows: after untrusted content, " + verbOf(policy.flows.afterUntrusted) +
               " new destinations and harmful calls";
    }
    if (pointer == sandboxHostsRule && policy.sandbox) {
        return "Sandbox: the server may reach " + describeHosts(*policy.sandbox);
    }
    return std::nullopt;
}

/// The sentence for a place under `guardrails`, `roles` or `extends`.
std::optional<QString> guardrailKeyWords(const Policy& policy, const QString& pointer) {
    if (const std::optional<GuardrailAddress> address = guardrailAddressOf(pointer)) {
        return guardrailWords(policy.guardrails, *address);
    }
    for (qsizetype index = 0; index < policy.extends.size(); ++index) {
        if (pointer == "/extends/" + QString::number(index)) {
            return "The rules of " + policy.extends[index] + " apply too";
        }
    }
    return pointer.startsWith(u"/roles/") ? roleWords(policy, pointer) : std::nullopt;
}

} // namespace

QString describeHosts(const SandboxRules& rules) {
    if (rules.reachesAllHosts) {
        return "every host";
    }
    return rules.hosts.isEmpty() ? "no host" : rules.hosts.join(", ");
}

QString describe(const SandboxRules& rules) {
    QStringList parts;
    if (!rules.read.isEmpty()) {
        parts << "read " + rules.read.join(", ");
    }
    if (!rules.write.isEmpty()) {
        parts << "change " + rules.write.join(", ");
    }
    return "The server may " + (parts.isEmpty() ? "use none of your files" : parts.join("; ")) +
           "; and reach " + describeHosts(rules);
}

QString describe(RuleKind kind) {
    constexpr std::array words{"Allow only if", "Deny if", "Ask me unless", "Ask me if"};
    return words.at(static_cast<std::size_t>(kind));
}

QString describe(Scope scope) {
    constexpr std::array words{"each client", "each session", "all clients together"};
    return words.at(static_cast<std::size_t>(scope));
}

QString describe(ToolState state) {
    constexpr std::array words{"Allow", "Ask", "Deny", "Hide"};
    return words.at(static_cast<std::size_t>(state));
}

QString describe(GuardrailKind kind) {
    constexpr std::array words{"Files", "Changing files", "Commands", "SQL",
                               "Sites", "Repositories",   "Branches", "Recipients"};
    return words.at(static_cast<std::size_t>(kind));
}

QString describe(Answer answer) {
    constexpr std::array words{"Allow", "Ask", "Deny"};
    return words.at(static_cast<std::size_t>(answer));
}

QString describe(Handling handling) {
    constexpr std::array words{"Leave", "Mask", "Block"};
    return words.at(static_cast<std::size_t>(handling));
}

QString describe(effects::Role role) {
    constexpr std::array words{"a file that is read",
                               "a file that is changed",
                               "the working folder",
                               "a command",
                               "SQL",
                               "a URL",
                               "a repository",
                               "a repository's owner",
                               "a branch that is changed",
                               "a recipient",
                               "a patch",
                               "text with URLs to fetch",
                               "plain content"};
    static_assert(words.size() == effects::allRoles.size());
    return words.at(static_cast<std::size_t>(role));
}

QString describeEntry(GuardrailKind kind, const QString& entry) {
    const bool takesBack = entry.startsWith('!');
    const QString text = entry.mid(takesBack ? 1 : 0);
    const std::optional<NamedSet> set = findNamedSet(kind, text);
    if (text == u"${project}/") {
        return takesBack ? "an exception for the project folder" : "the project folder";
    }
    return (takesBack ? "an exception for " : "") +
           (set ? set->title.toLower() : "“" + shortened(text, 200) + "”");
}

QString describe(const ArgumentPath& path, RuleKind kind) {
    const QString quantifier = isRequirement(kind) ? "each" : "any";
    if (path.segments.size() > 1 && path.segments.last() == "*") {
        return quantifier + " item of " + path.segments.first(path.segments.size() - 1).join('.');
    }
    if (!path.segments.isEmpty() && path.segments.last() == "**") {
        const QString parent = path.segments.first(path.segments.size() - 1).join('.');
        return quantifier + " text in " + (parent.isEmpty() ? "the arguments" : parent);
    }
    return path.segments.join('.');
}

QString describe(const Condition& condition) {
    return conditionWords(condition, RuleKind::Require, phraseOf(condition).statement);
}

QString describe(RuleKind kind, const std::vector<Condition>& conditions) {
    QStringList parts;
    for (const Condition& condition : conditions) {
        parts << conditionWords(condition, kind, phraseOf(condition).statement);
    }
    return parts.join(" and ");
}

QString describeDemand(const Condition& condition) {
    return conditionWords(condition, RuleKind::Require, phraseOf(condition).demand);
}

QString describe(RuleKind kind, const Rule& rule) {
    if (rule.conditions.empty()) {
        constexpr std::array words{"Require nothing", "Always deny", "Never ask me", "Always ask me"};
        return words.at(static_cast<std::size_t>(kind));
    }
    return describe(kind) + ' ' + describe(kind, rule.conditions);
}

QString describe(const Limit& limit) {
    return QString("At most %1 for %2").arg(describeAllowance(limit), describe(limit.scope));
}

QString describeAllowance(const Limit& limit) {
    const QString max = numberText(limit.max);
    const QString window = describeWindow(limit.window);
    if (limit.incrementFrom) {
        return QString("%1 in %2 per %3").arg(max, describe(*limit.incrementFrom), window);
    }
    if (!countsCalls(limit)) {
        return QString("%1 points (%2 a call) per %3")
            .arg(max, numberText(limit.increment.value_or(1)), window);
    }
    return QString("%1 %2 per %3").arg(max, limit.max == 1 ? "call" : "calls", window);
}

QString describeWindow(Duration window) {
    const auto unit = std::find_if(namedWindows.rbegin(), namedWindows.rend(),
                                   [&](Duration each) { return window % each == Duration::zero(); });
    if (unit != namedWindows.rend()) {
        const QString name = windowName(*unit).value_or(QString());
        return window == *unit ? name : counted(window / *unit, name);
    }
    const double seconds = std::chrono::duration<double>(window).count();
    return seconds == 1 ? "second" : numberText(seconds) + " seconds";
}

QStringList describeChecks(const RuleSet& checks) {
    QStringList sentences;
    for (const Limit& limit : checks.limits) {
        sentences << describe(limit);
    }
    for (const RuleKind kind : ruleKinds) {
        for (const Rule& rule : checks.rules(kind)) {
            sentences << (isStateRule(kind, rule) ? QStringList() : QStringList{describe(kind, rule)});
        }
    }
    return sentences;
}

QStringList summariseChecks(const RuleSet& checks, bool isOfTool) {
    QStringList parts;
    if (checks.limits.size() > 2) {
        parts << counted(checks.limits.size(), "limit");
    } else {
        std::ranges::transform(checks.limits, std::back_inserter(parts), shortAllowance);
    }
    std::size_t rules = 0;
    for (const RuleKind kind : ruleKinds) {
        rules += std::ranges::count_if(
            checks.rules(kind), [&](const Rule& rule) { return !isOfTool || !isStateRule(kind, rule); });
    }
    return rules == 0 ? parts : parts << counted(rules, "rule");
}

QString summarise(const ToolSetting& setting) {
    if (setting.checks == nullptr) {
        return describe(setting.state) + (setting.state == ToolState::Hide ? "" : " by default");
    }
    return (QStringList{describe(setting.state)} + summariseChecks(*setting.checks)).join(" · ");
}

std::optional<QString> describePointer(const Policy& policy, const QString& pointer) {
    const auto permitted = [](Permission permission) {
        return permission == Permission::Allow ? "allowed" : "denied";
    };
    if (pointer == "/hide") {
        return policy.hide.contains("*") ? "All tools are hidden from the agent"
                                         : "The tool is hidden from the agent";
    }
    if (pointer == "/default") {
        return QString("Any tool that the policy does not list is ") + permitted(policy.unlisted);
    }
    if (pointer == "/resources") {
        return QString("Resources are ") + permitted(policy.resources);
    }
    if (pointer == "/prompts") {
        return QString("Prompts are ") + permitted(policy.prompts);
    }
    const std::optional<CheckAddress> address = addressOf(pointer);
    if (!address) {
        const std::optional<QString> words = resultKeyWords(policy, pointer);
        return words ? words : guardrailKeyWords(policy, pointer);
    }
    const QString reach = address->tool ? "" : "All tools: ";
    if (const Rule* rule = findRule(policy, *address); rule && address->kind) {
        return reach + describe(*address->kind, *rule);
    }
    const Limit* limit = findLimit(policy, *address);
    return limit ? std::optional(reach + describe(*limit)) : std::nullopt;
}

} // namespace toolsluice::policy
