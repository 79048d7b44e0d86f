#include "core/policy/eval/limit_check.h"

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
        cost.argument = QString::fromUtf8(match.pointer.data(), std::ssize(match.pointer));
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

Decision checkLimits(const std::vector<AddressedLimit>& limits, const Arguments& arguments,
                     const EvaluationContext& context) {
    std::vector<Cost> costs;
    std::map<TotalKey, Amount> highest;
    for (const AddressedLimit& each : limits) {
        costs.push_back(costOf(*each.limit, arguments));
        Amount& shared = highest[totalKey(*each.limit, context.caller)];
        shared = std::max(shared, costs.back().amount);
    }

    std::optional<Decision> undecided;
    for (std::size_t i = 0; i < limits.size(); ++i) {
        const Limit& limit = *limits[i].limit;
        const Cost& cost = costs[i];
        const TotalKey key = totalKey(limit, context.caller);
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
        stop->rule = pointerTo(limits[i].address);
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
