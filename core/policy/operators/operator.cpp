#include "core/policy/operators/operator.h"

#include "core/policy/model/values.h"

#include <QSet>

#include <algorithm>

namespace toolsluice::policy {

#define TOOLSLUICE_DECLARATION(enumerator, spec) OperatorSpec spec();
TOOLSLUICE_OPERATORS(TOOLSLUICE_DECLARATION)
#undef TOOLSLUICE_DECLARATION

namespace {

/// What the operand must be, if it is of another JSON type.
std::optional<QString> expectedOperand(const OperandSpec& spec, const Json& operand) {
    const auto unless = [](bool fits, const QString& expected) {
        return fits ? std::nullopt : std::optional(expected);
    };
    const auto isString = [](const Json& item) { return item.is_string(); };
    switch (spec.kind) {
    case OperandKind::Flag:
        return unless(operand.is_boolean(), "true or false");
    case OperandKind::Values:
        return unless(operand.is_array(), "a list");
    case OperandKind::Number:
        return unless(operand.is_number(), "a number");
    case OperandKind::Text:
        return unless(operand.is_string(), "a string");
    case OperandKind::Texts:
        return unless(operand.is_array() && std::all_of(operand.begin(), operand.end(), isString),
                      QString("a list of %1, each a string").arg(spec.itemsName));
    case OperandKind::Value:
        break;
    }
    return std::nullopt;
}

} // namespace

const OperatorSpec& specOf(Operator op) {
#define TOOLSLUICE_SPEC(enumerator, spec) spec(),
    static const std::array specs{TOOLSLUICE_OPERATORS(TOOLSLUICE_SPEC)};
#undef TOOLSLUICE_SPEC
    return specs.at(static_cast<std::size_t>(op));
}

const Phrase& phraseOf(const Condition& condition) {
    const OperatorSpec& spec = specOf(condition.op);
    const bool isNegated = spec.operand.kind == OperandKind::Flag && *condition.value == Json(false);
    return isNegated ? spec.negatedPhrase : spec.phrase;
}

std::optional<Samples> samplesOf(const Condition& condition) {
    const OperatorSpec& spec = specOf(condition.op);
    const bool isValid = !expectedOperand(spec.operand, *condition.value);
    return spec.samples && isValid ? spec.samples(*condition.value) : std::nullopt;
}

bool implies(const Condition& narrow, const Condition& wide, Met met) {
    const auto isValid = [](const Condition& each) {
        return !expectedOperand(specOf(each.op).operand, *each.value);
    };
    const auto compare = specOf(narrow.op).implies;
    if (compare == nullptr || compare != specOf(wide.op).implies || !isValid(narrow) || !isValid(wide)) {
        return narrow == wide;
    }
    return narrow.path == wide.path && compare(narrow, wide, met);
}

Result<Predicate> Predicate::compile(const Condition& condition) {
    const OperatorSpec& spec = specOf(condition.op);
    if (const auto expected = expectedOperand(spec.operand, *condition.value)) {
        return failure(QString(R"(The value for "%1" must be %2.)").arg(spec.name, *expected));
    }
    return spec.compile(condition).map([&](const ValueTest& test) { return Predicate(spec.argument, test); });
}

Outcome Predicate::test(const Json* value, const effects::Environment& environment) const {
    if (m_argument == ArgumentKind::Presence && !value) {
        return m_test(Json(), environment);
    }
    const bool takesNull = m_argument == ArgumentKind::Any || m_argument == ArgumentKind::Presence;
    if (!value || (value->is_null() && !takesNull)) {
        return clearly(false);
    }
    if (m_argument == ArgumentKind::Number && !value->is_number()) {
        return unclear("must be a number");
    }
    if ((m_argument == ArgumentKind::Text || m_argument == ArgumentKind::FreeText) && !value->is_string()) {
        return unclear("must be a string");
    }
    return m_test(*value, environment);
}

Truth membership(const Json& value, const Json& list) {
    if (std::any_of(list.begin(), list.end(), [&](const Json& item) { return countsAsEqual(value, item); })) {
        return Truth::True;
    }
    const auto isComparable = [&](const Json& item) { return haveSameType(value, item); };
    const bool isClear =
        value.is_null() || list.empty() || std::any_of(list.begin(), list.end(), isComparable);
    return isClear ? Truth::False : Truth::Unclear;
}

Result<QStringList> normalisedItems(const Json& operand, Result<QString> (*normalise)(const QString&)) {
    QStringList items;
    for (const Json& item : operand) {
        const Result<QString> normalised = normalise(item.get<QString>());
        if (!normalised) {
            return failure(normalised.error());
        }
        items << *normalised;
    }
    return items;
}

std::optional<QStringList> itemsCovering(const Json& values,
                                         std::optional<QString> (*itemFor)(const QString&)) {
    QStringList items;
    for (const Json& value : values) {
        const std::optional<QString> item = value.is_string() ? itemFor(value.get<QString>()) : std::nullopt;
        if (!item) {
            return std::nullopt;
        }
        items << *item;
    }
    items.removeDuplicates();
    return items;
}

bool holdsEachItem(const Json& whole, const Json& part) {
    QSet<QByteArray> texts;
    for (const Json& item : whole) {
        texts.insert(compactJson(item));
    }
    return std::all_of(part.begin(), part.end(),
                       [&](const Json& item) { return texts.contains(compactJson(item)); });
}

bool hasOnlyItemsOf(const Condition& narrow, const Condition& wide, Met /*met*/) {
    return narrow.op == wide.op && holdsEachItem(*wide.value, *narrow.value);
}

std::optional<Condition> widenList(const Condition& condition, const Json& value) {
    const std::optional<SharedJson> items = specOf(condition.op).cover(Json::array({value}));
    if (!items) {
        return std::nullopt;
    }
    Json list = *condition.value;
    addOnce(list, (*items)->front());
    return Condition{condition.path, condition.op, SharedJson(std::move(list))};
}

} // namespace toolsluice::policy
