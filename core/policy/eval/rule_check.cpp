#include "core/policy/eval/rule_check.h"

#include "core/base/text.h"
#include "core/json/json.h"
#include "core/policy/explain/messages.h"

#include <map>

namespace toolsluice::policy {

namespace {

struct Cost {
    Amount amount;
    /// Set if the call has no usable cost.
    std::optional<Outcome> problem;
    QString argument;
};

Cost costOf(const Limit& limit, const Arguments& arguments) {
    if (!limit.incrementFrom) {
        return {.amount = Amount::ofCost(limit.increment.value_or(1))};
    }
    const Outcome unusable = unclear("must be a number, zero or more");
    Cost cost{.problem = unusable};
    if (limit.incrementFrom->hasWildcard()) {
        return cost;
    }
    arguments.visit(*limit.incrementFrom, [&](const PathMatch& match) {
        cost.argument = toQString(match.pointer);
        if (match.problem) {
            cost.problem = match.problem;
        } else if (match.isRedacted) {
            cost.problem = Outcome{Truth::Unknown, {}};
        } else if (match.value && match.value->is_number() && match.value->get<double>() >= 0) {
            cost.amount = Amount::ofCost(*match.value);
            cost.problem.reset();
        }
    });
    return cost;
}

/// Returns nothing if the limit has room for the charge. The caller fills in the rule and the argument.
std::optional<Decision> denialIfOverLimit(const Limit& limit, const Charge& charge,
                                          const EvaluationContext& context) {
    const Amount max = Amount::ofMaximum(limit.max);
    if (charge.cost > max) {
        return Decision{.message = limit.onDeny.value_or(tooCostlyMessage(limit, charge.cost))};
    }
    const Result<Amount> used = context.totals->used(charge.key, context.now);
    if (!used) {
        return Decision{.message = unreadableTotalsMessage(used.error())};
    }
    if (*used + charge.cost <= max) {
        return std::nullopt;
    }
    Decision denial;
    std::optional<Duration> wait;
    if (const auto when = context.totals->whenFreed(charge.key, *used - (max - charge.cost), context.now)) {
        denial.retryAt = *when;
        wait = *when - context.now;
    }
    denial.message = limit.onDeny.value_or(limitReachedMessage(limit, max - *used, wait));
    return denial;
}

} // namespace

RuleCheck::RuleCheck(RuleKind kind, const Rule& rule) : m_isRequirement(isRequirement(kind)), m_rule(&rule) {
    m_predicates.reserve(rule.conditions.size());
    for (const Condition& condition : rule.conditions) {
        m_predicates.push_back(Predicate::compile(condition));
    }
}

/// Orders false, unclear and true. Unknown goes between the results that pass this kind of rule and those
/// that do not.
int RuleCheck::rank(Truth truth) const {
    switch (truth) {
    case Truth::False:
        return 0;
    case Truth::Unclear:
        return 2;
    case Truth::Unknown:
        return m_isRequirement ? 3 : 1;
    case Truth::True:
        break;
    }
    return 4;
}

Finding RuleCheck::judgeCondition(std::size_t index, const Arguments& arguments,
                                  const effects::Environment& environment) const {
    const Condition& condition = m_rule->conditions[index];
    const Result<Predicate>& predicate = m_predicates[index];
    if (!predicate) {
        return {unclear("cannot be checked, because the rule is not valid"), {}, &condition};
    }
    Finding finding{clearly(m_isRequirement), {}, &condition};
    const auto judge = [&](const PathMatch& match) {
        Outcome outcome = match.problem.value_or(Outcome{Truth::Unknown, {}});
        // Redaction hides what a value is, not that it is there.
        if (!match.problem &&
            (!match.isRedacted || specOf(condition.op).argument == ArgumentKind::Presence)) {
            outcome = predicate->test(match.value, environment);
        }
        const int change = rank(outcome.truth) - rank(finding.outcome.truth);
        if (m_isRequirement ? change < 0 : change > 0) {
            finding.outcome = std::move(outcome);
            finding.argument = toQString(match.pointer);
        }
    };
    // Otherwise every ordinary key would break a rule that demands a secret.
    const bool searchesKeys = specOf(condition.op).searchesKeys && *condition.value == !m_isRequirement;
    arguments.visit(condition.path, judge, searchesKeys ? Arguments::Keys::Visit : Arguments::Keys::Skip);
    return finding;
}

std::optional<Finding> RuleCheck::violation(const Arguments& arguments,
                                            const effects::Environment& environment) const {
    Finding worst{clearly(true), {}, nullptr};
    for (std::size_t i = 0; i < m_predicates.size() && worst.outcome.truth != Truth::False; ++i) {
        Finding finding = judgeCondition(i, arguments, environment);
        if (i == 0 || rank(finding.outcome.truth) < rank(worst.outcome.truth)) {
            worst = std::move(finding);
        }
    }
    if (worst.outcome.truth == (m_isRequirement ? Truth::True : Truth::False)) {
        return std::nullopt;
    }
    return worst;
}

Decision checkLimits(const std::vector<AddressedLimit>& limits, const Arguments& arguments,
                     const EvaluationContext& context) {
    const auto keyOf = [&](const Limit& limit) {
        TotalKey key = totalKey(limit, context.caller);
        key.counter.prepend(context.layerPrefix);
        return key;
    };
    std::vector<Cost> costs;
    std::map<TotalKey, Amount> highest;
    for (const AddressedLimit& each : limits) {
        costs.push_back(costOf(*each.limit, arguments));
        Amount& shared = highest[keyOf(*each.limit)];
        shared = std::max(shared, costs.back().amount);
    }

    std::optional<Decision> undecided;
    for (std::size_t i = 0; i < limits.size(); ++i) {
        const Limit& limit = *limits[i].limit;
        const Cost& cost = costs[i];
        const TotalKey key = keyOf(limit);
        std::optional<Decision> stop;
        if (!cost.problem) {
            stop = denialIfOverLimit(limit, {key, highest[key]}, context);
        } else if (cost.problem->truth == Truth::Unknown) {
            stop = {.verdict = Verdict::Unknown, .message = redactedMessage(cost.argument)};
        } else {
            stop = {.message = limit.onDeny.value_or(badCostMessage(cost.argument, cost.problem->advice))};
        }
        if (!stop) {
            continue;
        }
        stop->rule = context.layerPrefix + pointerTo(limits[i].address);
        stop->argument = cost.argument;
        if (stop->verdict == Verdict::Deny) {
            return *stop;
        }
        undecided = undecided.value_or(*stop);
    }

    Decision allowed{.verdict = Verdict::Allow};
    for (const auto& [key, cost] : highest) {
        allowed.charges.push_back({key, cost});
    }
    return undecided.value_or(allowed);
}

} // namespace toolsluice::policy
