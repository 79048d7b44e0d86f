// The operators eq, neq, in and not_in.
#include "core/policy/model/values.h"
#include "core/policy/operators/operator.h"

#include <QSet>

namespace toolsluice::policy {

namespace {

/// `eq` and `neq` are treated as `in` and `not_in` with a list of one.
Json listedValues(const Condition& condition) {
    return specOf(condition.op).operand.isList() ? *condition.value : Json::array({*condition.value});
}

Outcome testIncluded(const Json& value, const Json& list) {
    if (const Truth truth = membership(value, list); truth != Truth::Unclear) {
        return {truth, {}};
    }
    QStringList types;
    for (const Json& item : list) {
        types << typeName(item);
    }
    types.removeDuplicates();
    return unclear("must be " + types.join(" or "));
}

/// Null is unclear, because a server may replace it with an excluded default.
Outcome testExcluded(const Json& value, const Json& list) {
    Outcome included = testIncluded(value, list);
    if (included.truth == Truth::Unclear) {
        return included;
    }
    if (included.truth == Truth::False && value.is_null()) {
        return unclear(list.empty() ? QString("must not be null") : "must be " + typeName(list.front()));
    }
    return clearly(included.truth == Truth::False);
}

Result<ValueTest> compileEquality(const Condition& condition) {
    const auto test = specOf(condition.op).listing == Listing::Exceptions ? testExcluded : testIncluded;
    return [test, list = SharedJson(listedValues(condition))](
               const Json& value, const effects::Environment&) { return test(value, *list); };
}

QSet<QString> typesIn(const Json& list) {
    QSet<QString> types;
    for (const Json& item : list) {
        types << typeName(item);
    }
    return types;
}

bool impliesListed(const Condition& narrow, const Condition& wide, Met met) {
    const bool excludes = specOf(narrow.op).listing == Listing::Exceptions;
    const Json shorter = listedValues(excludes ? wide : narrow);
    const Json longer = listedValues(excludes ? narrow : wide);
    // An item of a new type turns the other values of that type from unclear into clearly unlisted.
    const bool dependsOnTypes = excludes == (met == Met::IfTrue) && !shorter.empty();
    return specOf(narrow.op).listing == specOf(wide.op).listing && holdsEachItem(longer, shorter) &&
           (!dependsOnTypes || typesIn(shorter) == typesIn(longer));
}

std::optional<Samples> samplesOfList(const Json& list) {
    constexpr std::size_t maxSamples = 256;
    return list.size() <= maxSamples ? std::optional(Samples{{list.begin(), list.end()}, true})
                                     : std::nullopt;
}

std::optional<Condition> withListedValue(const Condition& condition, const Json& value) {
    Json list = listedValues(condition);
    addOnce(list, value);
    const Operator op = specOf(condition.op).listing == Listing::Exceptions ? Operator::NotIn : Operator::In;
    return Condition{condition.path, op, SharedJson(std::move(list))};
}

std::optional<Condition> withoutListedValue(const Condition& condition, const Json& value) {
    Json list = *condition.value;
    std::erase_if(list.get_ref<Json::array_t&>(),
                  [&](const Json& item) { return countsAsEqual(value, item); });
    return Condition{condition.path, condition.op, SharedJson(std::move(list))};
}

OperatorSpec equalitySpec(const QString& name, OperandKind operand, Listing listing, const Phrase& phrase) {
    return {.name = name,
            .isExtension = false,
            .operand = {operand, "value"},
            .phrase = phrase,
            .menuPosition = 10,
            .listing = listing,
            .compile = compileEquality,
            .implies = impliesListed,
            .shapes = [](const Json& value) { return shapesOfTexts(value); }};
}

} // namespace

OperatorSpec eqSpec() {
    OperatorSpec spec = equalitySpec("eq", OperandKind::Value, Listing::Matches, {"is", "must be"});
    spec.samples = [](const Json& operand) { return samplesOfList(Json::array({operand})); };
    spec.widen = withListedValue;
    return spec;
}

OperatorSpec neqSpec() {
    OperatorSpec spec =
        equalitySpec("neq", OperandKind::Value, Listing::Exceptions, {"is not", "must not be"});
    spec.narrow = withListedValue;
    spec.refusesOnly = [](const Json& operand, const Json& values) {
        return membership(operand, values) == Truth::True;
    };
    return spec;
}

OperatorSpec inSpec() {
    OperatorSpec spec =
        equalitySpec("in", OperandKind::Values, Listing::Matches, {"is one of", "must be one of"});
    spec.samples = samplesOfList;
    spec.widen = withListedValue;
    spec.narrow = withoutListedValue;
    return spec;
}

OperatorSpec notInSpec() {
    OperatorSpec spec =
        equalitySpec("not_in", OperandKind::Values, Listing::Exceptions, {"is none of", "must be none of"});
    spec.widen = withoutListedValue;
    spec.narrow = withListedValue;
    return spec;
}

} // namespace toolsluice::policy
