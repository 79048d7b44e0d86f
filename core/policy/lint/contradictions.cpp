#include "core/policy/lint/contradictions.h"

#include "core/json/json.h"
#include "core/policy/explain/describe.h"
#include "core/policy/operators/operator.h"

namespace toolsluice::policy {

namespace {

/// Bounds the work, which grows with the product of the values and the conditions.
constexpr std::size_t mostValuesTried = 256;
constexpr std::size_t mostConditionsJoined = 16;

using JoinedConditions = std::vector<const Condition*>;

/// The type that the operator needs, if the schema rules it out.
std::optional<QString> typeRuledOut(Operator op, const Argument& argument) {
    if (argument.types.empty()) {
        return std::nullopt;
    }
    const ArgumentKind kind = specOf(op).argument;
    if (kind == ArgumentKind::Number && !argument.accepts(ValueType::Number) &&
        !argument.accepts(ValueType::Integer)) {
        return "a number";
    }
    const bool needsText = kind == ArgumentKind::Text || kind == ArgumentKind::FreeText;
    if (needsText && !argument.accepts(ValueType::String)) {
        return argument.accepts(ValueType::Array) ? "a string (check each of its items instead)" : "a string";
    }
    return std::nullopt;
}

/// If any value meets all the conditions, one of these does. The list is empty if there is no such set.
std::vector<Json> valuesWorthTrying(const JoinedConditions& conditions) {
    std::vector<Json> edges;
    bool areEdgesEnough = true;
    for (const Condition* condition : conditions) {
        const std::optional<Samples> samples = samplesOf(*condition);
        if (!samples) {
            areEdgesEnough = false;
        } else if (samples->isComplete) {
            return samples->values;
        } else {
            edges.insert(edges.end(), samples->values.begin(), samples->values.end());
        }
    }
    return areEdgesEnough ? edges : std::vector<Json>();
}

bool failsForEach(const std::vector<Json>& values, const JoinedConditions& conditions) {
    std::vector<Predicate> predicates;
    for (const Condition* condition : conditions) {
        if (Result<Predicate> predicate = Predicate::compile(*condition)) {
            predicates.push_back(std::move(*predicate));
        }
    }
    return !values.empty() && std::ranges::all_of(values, [&](const Json& value) {
        return std::ranges::any_of(predicates, [&](const Predicate& predicate) {
            return predicate.test(&value, {}).truth == Truth::False;
        });
    });
}

std::optional<QString> whySchemaRulesOut(const Condition& condition, const Argument& argument) {
    const QString name = describe(condition.path);
    if (const auto type = typeRuledOut(condition.op, argument)) {
        return QString("The schema says that %1 is not %2, so this stops every call that gives it.")
            .arg(name, *type);
    }
    if (specOf(condition.op).argument == ArgumentKind::Presence || condition.value->is_null() ||
        argument.choices.size() > mostValuesTried) {
        return std::nullopt;
    }
    std::vector<Json> choices;
    std::ranges::transform(argument.choices, std::back_inserter(choices),
                           [](const SharedJson& choice) { return *choice; });
    if (failsForEach(choices, {&condition})) {
        return QString("“%1” is true of none of the values that the schema lists.").arg(describe(condition));
    }
    return std::nullopt;
}

} // namespace

std::optional<QString> whyNeverTrue(const Condition& condition, const std::vector<const Condition*>& others,
                                    const Argument* argument) {
    const OperatorSpec& spec = specOf(condition.op);
    if (spec.operand.isList() && spec.listing != Listing::Exceptions && condition.value->empty()) {
        return "The list is empty, so nothing matches it. Add at least one item.";
    }
    if (auto reason = argument ? whySchemaRulesOut(condition, *argument) : std::nullopt) {
        return reason;
    }
    // Through a wildcard, each condition may be met by a different value.
    if (condition.path.hasWildcard()) {
        return std::nullopt;
    }
    JoinedConditions joined;
    for (const Condition* other : others) {
        if (other->path == condition.path && joined.size() < mostConditionsJoined) {
            joined.push_back(other);
        }
    }
    // A contradiction is reported once, at the condition that completes it.
    if (joined.empty() || failsForEach(valuesWorthTrying(joined), joined)) {
        return std::nullopt;
    }
    joined.push_back(&condition);
    if (!failsForEach(valuesWorthTrying(joined), joined)) {
        return std::nullopt;
    }
    QStringList quoted;
    for (const Condition* each : joined) {
        quoted << "“" + describe(*each) + "”";
    }
    return QString("%1 are never true together.").arg(quoted.join(" and "));
}

} // namespace toolsluice::policy
