#include "core/policy/learn/loosen.h"

#include "core/json/json.h"
#include "core/policy/explain/describe.h"
#include "core/policy/learn/traits.h"
#include "core/policy/model/values.h"
#include "core/policy/operators/predicate.h"

#include <re2/re2.h>

#include <algorithm>

namespace toolsluice::policy {

namespace {

using Loosened = Result<std::optional<Rule>>;

Outcome outcomeFor(const Condition& condition, const Json& value, const PathResolver& resolve) {
    const Result<Predicate> predicate = Predicate::compile(condition.op, condition.value);
    return predicate ? predicate->test(&value, resolve) : unclear("cannot be checked");
}

Condition withItem(const Condition& condition, Operator op, const Json& item) {
    const bool isList = condition.op != Operator::Eq && condition.op != Operator::Neq;
    Json list = isList ? *condition.value : Json::array({*condition.value});
    addOnce(list, item);
    return {condition.path, op, SharedJson(std::move(list))};
}

Condition withoutItem(const Condition& condition, const Json& value) {
    Json list = Json::array();
    for (const Json& item : *condition.value) {
        if (judgeEqual(value, item).truth != Truth::True) {
            list.push_back(item);
        }
    }
    return {condition.path, condition.op, SharedJson(std::move(list))};
}

std::optional<Condition> admitting(const Condition& condition, const Json& value) {
    if (isBound(condition.op) && value.is_number()) {
        return Condition{condition.path, isUpperBound(condition.op) ? Operator::Lte : Operator::Gte,
                         SharedJson(value)};
    }
    switch (condition.op) {
    case Operator::Eq:
    case Operator::In:
        return withItem(condition, Operator::In, value);
    case Operator::NotIn:
        return withoutItem(condition, value);
    case Operator::Regex:
        if (value.is_string()) {
            const std::string pattern = "(?:" + condition.value->get<std::string>() + ")|^" +
                                        RE2::QuoteMeta(value.get<std::string>()) + '$';
            return Condition{condition.path, condition.op, SharedJson(Json(pattern))};
        }
        break;
    case Operator::PathWithin:
    case Operator::HostIn:
    case Operator::CommandIn:
        if (const std::optional<QString> item = listItemFor(condition.op, value)) {
            return withItem(condition, condition.op, *item);
        }
        break;
    default:
        break;
    }
    return std::nullopt;
}

tl::unexpected<Error> tooWide(const Condition& condition, const QString& advice) {
    const QString demand =
        advice.isEmpty() ? describeDemand(condition) : describe(condition.path) + ' ' + advice;
    return failure(QString("The rule cannot make room for just this call: %1.").arg(demand));
}

/// Whether a call that fails it has shown all that the condition keeps out.
bool keepsOutOneThing(const Condition& condition, const Json& values) {
    if (condition.op == Operator::Neq) {
        return judgeIn(*condition.value, values).truth == Truth::True;
    }
    return condition.op == Operator::Exists && *condition.value == true;
}

Loosened loosenedRequirement(Rule rule, std::size_t cause, const CallLine& call,
                             const PathResolver& resolve) {
    Condition& condition = rule.conditions.at(cause);
    const Result<Json> values = valuesAt(call, condition.path);
    if (!values) {
        return failure(values.error());
    }
    if (keepsOutOneThing(condition, *values)) {
        rule.conditions.erase(rule.conditions.begin() + static_cast<std::ptrdiff_t>(cause));
        return rule.conditions.empty() ? std::nullopt : std::optional(rule);
    }
    const Condition original = condition;
    for (const Json& value : *values) {
        const Outcome outcome = outcomeFor(condition, value, resolve);
        if (outcome.truth == Truth::True) {
            continue;
        }
        const std::optional<Condition> wider = admitting(condition, value);
        if (!wider || outcomeFor(*wider, value, resolve).truth != Truth::True) {
            return tooWide(original, outcome.advice);
        }
        condition = *wider;
    }
    if (condition == original) {
        return tooWide(original, {});
    }
    return rule;
}

/// Lower is better to make an exception in. Nothing for a condition that names a single case.
std::optional<int> exceptionRank(const Condition& condition) {
    const bool isOneItem = condition.op == Operator::In && condition.value->size() == 1;
    if (condition.op == Operator::Eq || isOneItem ||
        (condition.op == Operator::Exists && *condition.value == false)) {
        return std::nullopt;
    }
    if (condition.op == Operator::NotIn || condition.op == Operator::Neq) {
        return 0;
    }
    return condition.op == Operator::In || isBound(condition.op) ? 1 : 2;
}

std::optional<Condition> sparing(const Condition& condition, const Json& value) {
    if (isBound(condition.op) && value.is_number()) {
        return Condition{condition.path, isUpperBound(condition.op) ? Operator::Lt : Operator::Gt,
                         SharedJson(value)};
    }
    if (condition.op == Operator::NotIn || condition.op == Operator::Neq) {
        return withItem(condition, Operator::NotIn, value);
    }
    return condition.op == Operator::In ? std::optional(withoutItem(condition, value)) : std::nullopt;
}

/// Changes the condition itself where its operator allows, and else adds "and it is not this value".
Rule withException(Rule rule, std::size_t index, const Json& values, const PathResolver& resolve) {
    Condition changed = rule.conditions.at(index);
    for (const Json& value : values) {
        if (outcomeFor(changed, value, resolve).truth == Truth::False) {
            continue;
        }
        const std::optional<Condition> spared = sparing(changed, value);
        if (!spared || outcomeFor(*spared, value, resolve).truth != Truth::False) {
            rule.conditions.push_back({changed.path, Operator::NotIn, SharedJson(values)});
            return rule;
        }
        changed = *spared;
    }
    rule.conditions.at(index) = changed;
    return rule;
}

Loosened loosenedStop(const Rule& rule, const CallLine& call, const PathResolver& resolve) {
    std::optional<std::pair<int, std::size_t>> best;
    for (std::size_t i = 0; i < rule.conditions.size(); ++i) {
        const Condition& condition = rule.conditions[i];
        const Result<Json> values = valuesAt(call, condition.path);
        if (!values) {
            return failure(values.error());
        }
        std::optional<int> rank = exceptionRank(condition);
        const auto isUnclear = [&](const Json& value) {
            return outcomeFor(condition, value, resolve).truth == Truth::Unclear;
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
        return std::optional(withException(rule, best->second, values, resolve));
    });
}

} // namespace

Result<std::optional<Rule>> loosened(RuleKind kind, const Rule& rule, std::size_t cause, const CallLine& call,
                                     const PathResolver& resolve) {
    return isRequirement(kind) ? loosenedRequirement(rule, cause, call, resolve)
                               : loosenedStop(rule, call, resolve);
}

} // namespace toolsluice::policy
