#include "core/policy/learn/rule_edits.h"

#include "core/json/json.h"
#include "core/policy/eval/rule_check.h"
#include "core/policy/explain/describe.h"
#include "core/policy/learn/similar_calls.h"
#include "core/policy/operators/operator.h"

#include <algorithm>

namespace toolsluice::policy {

namespace {

using Loosened = Result<std::optional<Rule>>;

Outcome outcomeFor(const Condition& condition, const Json& value, const effects::Environment& environment) {
    const Result<Predicate> predicate = Predicate::compile(condition);
    return predicate ? predicate->test(&value, environment) : unclear("cannot be checked");
}

tl::unexpected<Error> tooWide(const Condition& condition, const QString& advice) {
    const QString demand =
        advice.isEmpty() ? describeDemand(condition) : describe(condition.path) + ' ' + advice;
    return failure(QString("The rule cannot make room for just this call: %1.").arg(demand));
}

Loosened loosenedRequirement(Rule rule, std::size_t cause, const CallLine& call,
                             const effects::Environment& environment) {
    Condition& condition = rule.conditions.at(cause);
    const Result<Json> values = valuesAt(call, condition.path);
    if (!values) {
        return failure(values.error());
    }
    const auto refusesOnly = specOf(condition.op).refusesOnly;
    if (refusesOnly && refusesOnly(*condition.value, *values)) {
        rule.conditions.erase(rule.conditions.begin() + static_cast<std::ptrdiff_t>(cause));
        return rule.conditions.empty() ? std::nullopt : std::optional(rule);
    }
    const Condition original = condition;
    for (const Json& value : *values) {
        const Outcome outcome = outcomeFor(condition, value, environment);
        if (outcome.truth == Truth::True) {
            continue;
        }
        const auto widen = specOf(condition.op).widen;
        const Json admitted = valuesToCover(condition.op, Json::array({value}), environment).at(0);
        const std::optional<Condition> wider = widen ? widen(condition, admitted) : std::nullopt;
        if (!wider || outcomeFor(*wider, value, environment).truth != Truth::True) {
            return tooWide(original, outcome.advice);
        }
        condition = *wider;
    }
    if (condition == original) {
        return tooWide(original, {});
    }
    return rule;
}

/// The exception goes into the condition with the lowest rank. One that matches a single value has no rank.
std::optional<int> exceptionRank(const Condition& condition) {
    if (const auto samples = samplesOf(condition);
        samples && samples->isComplete && samples->values.size() == 1) {
        return std::nullopt;
    }
    const OperatorSpec& spec = specOf(condition.op);
    if (spec.listing == Listing::Exceptions) {
        return 0;
    }
    return spec.narrow ? 1 : 2;
}

/// Changes the condition itself where its operator allows, and else adds "and it is not this value".
Rule withException(Rule rule, std::size_t index, const Json& values,
                   const effects::Environment& environment) {
    Condition changed = rule.conditions.at(index);
    for (const Json& value : values) {
        if (outcomeFor(changed, value, environment).truth == Truth::False) {
            continue;
        }
        const auto narrow = specOf(changed.op).narrow;
        const std::optional<Condition> narrower = narrow ? narrow(changed, value) : std::nullopt;
        if (!narrower || outcomeFor(*narrower, value, environment).truth != Truth::False) {
            rule.conditions.push_back({changed.path, Operator::NotIn, SharedJson(values)});
            return rule;
        }
        changed = *narrower;
    }
    rule.conditions.at(index) = changed;
    return rule;
}

Loosened loosenedBlockingRule(const Rule& rule, const CallLine& call,
                              const effects::Environment& environment) {
    std::optional<std::pair<int, std::size_t>> best;
    for (std::size_t i = 0; i < rule.conditions.size(); ++i) {
        const Condition& condition = rule.conditions[i];
        const Result<Json> values = valuesAt(call, condition.path);
        if (!values) {
            return failure(values.error());
        }
        std::optional<int> rank = exceptionRank(condition);
        const auto isUnclear = [&](const Json& value) {
            return outcomeFor(condition, value, environment).truth == Truth::Unclear;
        };
        // A value of the wrong type is not the single case that the condition names.
        if (!rank && std::any_of(values->begin(), values->end(), isUnclear)) {
            rank = 2;
        }
        if (rank && (!best || *rank < best->first)) {
            best = {*rank, i};
        }
    }
    if (!best) {
        return std::optional<Rule>();
    }
    return valuesAt(call, rule.conditions[best->second].path).map([&](const Json& values) {
        return std::optional(withException(rule, best->second, values, environment));
    });
}

} // namespace

std::size_t causeIn(RuleKind kind, const Rule& rule, const CallLine& call) {
    const std::optional<Finding> finding =
        RuleCheck(kind, rule)
            .violation(Arguments(call.argumentsOrNull(), call.redacted), environmentOf(call));
    return finding && finding->condition ? finding->condition - rule.conditions.data() : 0;
}

Loosened loosened(RuleKind kind, const Rule& rule, const CallLine& call) {
    return isRequirement(kind)
               ? loosenedRequirement(rule, causeIn(kind, rule, call), call, environmentOf(call))
               : loosenedBlockingRule(rule, call, environmentOf(call));
}

} // namespace toolsluice::policy
