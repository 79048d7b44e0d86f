#pragma once

#include "core/policy/eval/evaluate.h"
#include "core/policy/operators/truth.h"

namespace re2 {
class RE2;
}

namespace toolsluice::policy {

constexpr bool isUpperBound(Operator op) {
    return op == Operator::Lt || op == Operator::Lte;
}

constexpr bool isBound(Operator op) {
    return isUpperBound(op) || op == Operator::Gt || op == Operator::Gte;
}

/// An operator with its operand checked and prepared.
class Predicate {
public:
    static Result<Predicate> compile(Operator op, SharedJson operand);

    /// `value` is null if there is nothing at the path.
    Outcome test(const Json* value, const PathResolver& resolve) const;

private:
    Predicate(Operator op, SharedJson operand) : m_op(op), m_operand(std::move(operand)) {}

    Result<> prepare();
    Result<> preparePattern();
    Result<> prepareList(const char* ofWhat, Result<QString> (*normalise)(const QString&));

    Outcome testExclusion(const Json& value) const;
    Outcome testNumber(const Json& value) const;
    Outcome testString(const Json& value, const PathResolver& resolve) const;

    Operator m_op;
    SharedJson m_operand;
    std::shared_ptr<const re2::RE2> m_pattern;
    QStringList m_list;
};

} // namespace toolsluice::policy
