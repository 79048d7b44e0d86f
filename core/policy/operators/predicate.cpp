#include "core/policy/operators/predicate.h"

#include "core/base/text.h"
#include "core/detect/secrets.h"
#include "core/json/json.h"
#include "core/policy/model/names.h"
#include "core/policy/operators/allow_lists.h"
#include "core/policy/model/values.h"

#include <re2/re2.h>

#include <algorithm>

namespace toolsluice::policy {

namespace {

Result<> needOperand(bool isMet, Operator op, const QString& expected) {
    if (!isMet) {
        return failure(QString(R"(The value for "%1" must be %2.)").arg(nameOf(op), expected));
    }
    return {};
}

} // namespace

Result<Predicate> Predicate::compile(Operator op, SharedJson operand) {
    Predicate predicate(op, std::move(operand));
    if (const Result<> prepared = predicate.prepare(); !prepared) {
        return failure(prepared.error());
    }
    return predicate;
}

Result<> Predicate::prepare() {
    switch (m_op) {
    case Operator::Eq:
    case Operator::Neq:
    case Operator::Contains:
        break;
    case Operator::In:
    case Operator::NotIn:
        return needOperand(m_operand->is_array(), m_op, "a list");
    case Operator::Lt:
    case Operator::Lte:
    case Operator::Gt:
    case Operator::Gte:
        return needOperand(m_operand->is_number(), m_op, "a number");
    case Operator::Exists:
    case Operator::HasSecret:
        return needOperand(m_operand->is_boolean(), m_op, "true or false");
    case Operator::Regex:
        return preparePattern();
    case Operator::PathWithin:
        return prepareList("absolute folders", normaliseFolder);
    case Operator::HostIn:
        return prepareList("hosts", normaliseHost);
    case Operator::CommandIn:
        return prepareList("commands", normaliseCommand);
    }
    return {};
}

Result<> Predicate::preparePattern() {
    if (!m_operand->is_string()) {
        return needOperand(false, m_op, "a string");
    }
    m_pattern = std::make_shared<const RE2>(m_operand->get_ref<const std::string&>(), RE2::Quiet);
    if (!m_pattern->ok()) {
        const QString cause = shortened(toQString(m_pattern->error()), 120);
        return failure(QString("The pattern is not valid RE2: %1").arg(cause));
    }
    return {};
}

Result<> Predicate::prepareList(const char* ofWhat, Result<QString> (*normalise)(const QString&)) {
    const auto isString = [](const Json& item) { return item.is_string(); };
    if (!m_operand->is_array() || !std::all_of(m_operand->begin(), m_operand->end(), isString)) {
        return needOperand(false, m_op, QString("a list of %1, each a string").arg(ofWhat));
    }
    for (const Json& item : *m_operand) {
        const Result<QString> normalised = normalise(item.get<QString>());
        if (!normalised) {
            return failure(normalised.error());
        }
        m_list << *normalised;
    }
    return {};
}

Outcome Predicate::test(const Json* value, const PathResolver& resolve) const {
    if (m_op == Operator::Exists) {
        return clearly((value && !value->is_null()) == m_operand->get<bool>());
    }
    if (!value) {
        return clearly(false);
    }
    switch (m_op) {
    case Operator::Eq:
        return judgeEqual(*value, *m_operand);
    case Operator::In:
        return judgeIn(*value, *m_operand);
    case Operator::Neq:
    case Operator::NotIn:
        return testExclusion(*value);
    default:
        break;
    }
    if (value->is_null()) {
        return clearly(false);
    }
    if (m_op == Operator::Contains) {
        return judgeContains(*value, *m_operand);
    }
    return m_operand->is_number() ? testNumber(*value) : testString(*value, resolve);
}

Outcome Predicate::testExclusion(const Json& value) const {
    Outcome included = m_op == Operator::Neq ? judgeEqual(value, *m_operand) : judgeIn(value, *m_operand);
    if (included.truth == Truth::Unclear) {
        return included;
    }
    if (included.truth == Truth::False && value.is_null()) {
        if (m_op == Operator::NotIn && m_operand->empty()) {
            return unclear("must not be null");
        }
        return unclear("must be " + typeName(m_op == Operator::Neq ? *m_operand : m_operand->front()));
    }
    return clearly(included.truth == Truth::False);
}

Outcome Predicate::testNumber(const Json& value) const {
    if (!value.is_number()) {
        return unclear("must be a number");
    }
    const std::partial_ordering order = compareNumbers(value, *m_operand);
    if (std::is_eq(order)) {
        return clearly(m_op == Operator::Lte || m_op == Operator::Gte);
    }
    return clearly(std::is_lt(order) == isUpperBound(m_op));
}

Outcome Predicate::testString(const Json& value, const PathResolver& resolve) const {
    if (!value.is_string()) {
        return unclear("must be a string");
    }
    const auto& text = value.get_ref<const std::string&>();
    switch (m_op) {
    case Operator::Regex:
        return clearly(RE2::PartialMatch(text, *m_pattern));
    case Operator::PathWithin:
        return judgePathWithin(toQString(text), m_list, resolve);
    case Operator::HostIn:
        return judgeHostIn(toQString(text), m_list);
    case Operator::CommandIn:
        return judgeCommandIn(toQString(text), m_list);
    default:
        return clearly(detect::holdsSecret(text) == m_operand->get<bool>());
    }
}

} // namespace toolsluice::policy
