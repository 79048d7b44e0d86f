// Orders the edits of rules and limits.

#include "core/policy/compare/parts.h"
#include "core/policy/explain/describe.h"
#include "core/policy/model/edit.h"
#include "core/policy/model/names.h"
#include "core/policy/model/values.h"
#include "core/policy/operators/operator.h"

#include <QHash>

namespace toolsluice::policy {

namespace {

struct PlacedRule {
    RuleKind kind = RuleKind::Require;
    Rule rule;
    std::size_t index = 0;

    QString words() const { return describe(kind, rule); }
    bool isSameAs(const PlacedRule& other) const { return kind == other.kind && rule == other.rule; }
    const std::optional<QString>& message() const { return rule.onDeny; }
    /// Rules with the same topic are taken for versions of one rule.
    QString topic() const {
        QStringList paths;
        for (const Condition& condition : rule.conditions) {
            paths << formatPath(condition.path);
        }
        return (isRequirement(kind) ? "+" : "-") + paths.value(0);
    }
    void eraseFrom(RuleSet& checks) const {
        if (const auto found = std::ranges::find(checks.rules(kind), rule);
            found != checks.rules(kind).end()) {
            checks.rules(kind).erase(found);
        }
    }
    void insertInto(RuleSet& checks) const {
        std::vector<Rule>& rules = checks.rules(kind);
        rules.insert(rules.begin() + std::min(std::ssize(rules), static_cast<std::ptrdiff_t>(index)), rule);
    }
};

struct PlacedLimit {
    Limit limit;
    std::size_t index = 0;

    QString words() const { return describe(limit); }
    bool isSameAs(const PlacedLimit& other) const { return limit == other.limit; }
    const std::optional<QString>& message() const { return limit.onDeny; }
    QString topic() const { return limit.counter; }
    void eraseFrom(RuleSet& checks) const {
        if (const auto found = std::ranges::find(checks.limits, limit); found != checks.limits.end()) {
            checks.limits.erase(found);
        }
    }
    void insertInto(RuleSet& checks) const {
        const auto place = std::min(std::ssize(checks.limits), static_cast<std::ptrdiff_t>(index));
        checks.limits.insert(checks.limits.begin() + place, limit);
    }
};

/// One of the two is missing if the item was added or removed.
template <typename Item>
struct ItemEdit {
    std::optional<Item> before;
    std::optional<Item> after;
};

/// Pairs each item that is left of `before` with one that is left of `after`, if they have the same `key` and
/// `fits`. Both are then taken out.
template <typename Item, typename Key, typename Fits>
std::vector<ItemEdit<Item>> takePairs(std::vector<Item>& before, std::vector<Item>& after, Key key,
                                      Fits fits) {
    // The search is bounded, since a pair that is missed only counts as a removal and an addition.
    constexpr qsizetype maxCandidates = 64;
    QHash<QString, QList<std::size_t>> candidates;
    for (std::size_t index = 0; index < after.size(); ++index) {
        candidates[std::invoke(key, after[index])] << index;
    }
    std::vector<ItemEdit<Item>> pairs;
    std::vector<bool> isTaken(after.size());
    std::erase_if(before, [&](const Item& item) {
        QList<std::size_t>& places = candidates[std::invoke(key, item)];
        for (qsizetype at = 0; at < std::min(places.size(), maxCandidates); ++at) {
            if (fits(item, after[places[at]])) {
                isTaken[places[at]] = true;
                pairs.push_back({item, after[places.takeAt(at)]});
                return true;
            }
        }
        return false;
    });
    std::erase_if(after,
                  [&, index = std::size_t{0}](const Item&) mutable -> bool { return isTaken[index++]; });
    return pairs;
}

template <typename Item, typename Covers>
std::vector<ItemEdit<Item>> editsBetween(std::vector<Item> before, std::vector<Item> after, Covers covers) {
    takePairs(before, after, &Item::words, std::mem_fn(&Item::isSameAs));
    std::vector<ItemEdit<Item>> edits = takePairs(
        before, after, &Item::topic, [&](const Item& was, const Item& now) { return covers(now, was); });
    std::ranges::move(takePairs(before, after, &Item::topic, [](const Item&, const Item&) { return true; }),
                      std::back_inserter(edits));
    for (const Item& removed : before) {
        edits.push_back({removed, std::nullopt});
    }
    for (const Item& added : after) {
        edits.push_back({std::nullopt, added});
    }
    return edits;
}

template <typename Item>
QString sentenceOfEdit(const ItemEdit<Item>& edit) {
    const auto quoted = [](const Item& item) { return "“" + item.words() + "”"; };
    if (!edit.before || !edit.after) {
        return edit.after ? "added " + quoted(*edit.after) : "removed " + quoted(edit.before.value());
    }
    if (edit.before->words() != edit.after->words()) {
        return quoted(*edit.before) + " → " + quoted(*edit.after);
    }
    return (edit.before->message() == edit.after->message() ? "changed a detail of "
                                                            : "changed the message of ") +
           quoted(*edit.after);
}

template <typename Item>
PolicyChange changeOfEdit(const ItemEdit<Item>& edit, const std::optional<QString>& tool,
                          Direction direction) {
    const auto undo = [edit, tool](Policy& policy) {
        RuleSet& checks = editChecks(policy, tool);
        if (edit.after) {
            edit.after->eraseFrom(checks);
        }
        if (edit.before) {
            edit.before->insertInto(checks);
        }
    };
    return {direction, tool, sentenceOfEdit(edit), undo};
}

/// Whether each condition of `wide` is met wherever all of `narrow` are.
bool impliesAll(const Rule& narrow, const Rule& wide, Met met) {
    // Each condition is compared with all the others.
    constexpr std::size_t maxOrderedConditions = 32;
    if (std::max(narrow.conditions.size(), wide.conditions.size()) > maxOrderedConditions) {
        return narrow.conditions == wide.conditions;
    }
    return std::ranges::all_of(wide.conditions, [&](const Condition& outer) {
        return std::ranges::any_of(narrow.conditions,
                                   [&](const Condition& inner) { return implies(inner, outer, met); });
    });
}

/// Whether `one` stops every call that `other` does, and no more gently.
bool stopsAllOf(const PlacedRule& one, const PlacedRule& other, bool isForAllTools) {
    const bool losesFetches = isForAllTools && judgesFetches(other.rule) && !judgesFetches(one.rule);
    if (isRequirement(one.kind) != isRequirement(other.kind) || losesFetches ||
        (asksPerson(one.kind) && !asksPerson(other.kind))) {
        return false;
    }
    return isRequirement(one.kind) ? impliesAll(one.rule, other.rule, Met::IfTrue)
                                   : impliesAll(other.rule, one.rule, Met::UnlessFalse);
}

/// Whether, on the same total, `one` runs out no later than `other`.
bool isNoRoomier(const Limit& one, const Limit& other) {
    constexpr std::array widths{1, 0, 2};
    const auto widthOf = [&](Scope scope) { return widths.at(static_cast<std::size_t>(scope)); };
    return one.counter == other.counter && one.incrementFrom == other.incrementFrom &&
           one.increment.value_or(1) >= other.increment.value_or(1) && one.max <= other.max &&
           one.window >= other.window && widthOf(one.scope) >= widthOf(other.scope);
}

template <typename Item, typename Covers>
Direction directionOfEdit(const ItemEdit<Item>& edit, Covers covers) {
    if (!edit.before) {
        return Direction::Tighter;
    }
    if (!edit.after || !covers(*edit.after, *edit.before)) {
        return Direction::Looser;
    }
    return covers(*edit.before, *edit.after) ? Direction::Neutral : Direction::Tighter;
}

/// A tool's state is no rule.
std::vector<PlacedRule> placedRules(const RuleSet& checks, bool isOfTool) {
    std::vector<PlacedRule> placed;
    for (const RuleKind kind : ruleKinds) {
        for (std::size_t index = 0; index < checks.rules(kind).size(); ++index) {
            if (const Rule& rule = checks.rules(kind)[index]; !isOfTool || !isStateRule(kind, rule)) {
                placed.push_back({kind, rule, index});
            }
        }
    }
    return placed;
}

std::vector<PlacedLimit> placedLimits(const RuleSet& checks) {
    std::vector<PlacedLimit> placed;
    placed.reserve(checks.limits.size());
    for (const Limit& limit : checks.limits) {
        placed.push_back({limit, placed.size()});
    }
    return placed;
}

/// "at most 10 calls per minute for each client, down from 30", if only the maximum differs.
std::optional<QString> sentenceOfNewMaximum(Limit before, const Limit& after) {
    const double former = std::exchange(before.max, after.max);
    if (before != after) {
        return std::nullopt;
    }
    return QString("at most %1 for %2, %3 from %4")
        .arg(describeAllowance(after), describe(after.scope), former < after.max ? "up" : "down",
             numberText(former));
}

} // namespace

PolicyChanges ruleChanges(const ComparedChecks& checks) {
    const bool isOfTool = checks.tool.has_value();
    const auto covers = [&](const PlacedRule& one, const PlacedRule& other) {
        return stopsAllOf(one, other, !isOfTool);
    };
    PolicyChanges changes;
    for (const auto& edit :
         editsBetween(placedRules(checks.before, isOfTool), placedRules(checks.after, isOfTool), covers)) {
        Direction direction = directionOfEdit(edit, covers);
        if (direction == Direction::Looser && checks.asksAlways && asksPerson(edit.before.value().kind)) {
            direction = !edit.after || asksPerson(edit.after->kind) ? Direction::Neutral : Direction::Tighter;
        }
        changes.push_back(changeOfEdit(edit, checks.tool, direction));
    }
    return changes;
}

TotalSharers::TotalSharers(const Policy& policy) {
    const auto add = [this](const QString& owner, const RuleSet& checks) {
        for (const Limit& limit : checks.limits) {
            const QString cost = limit.incrementFrom ? formatPath(*limit.incrementFrom)
                                                     : numberText(limit.increment.value_or(1));
            m_byTotal[{limit.counter, limit.window, limit.scope}] << cost + '\n' + owner;
        }
    };
    add("*", policy.allTools);
    for (const ToolEntry& entry : policy.tools) {
        add(entry.name, entry.checks);
    }
    for (auto& total : m_byTotal) {
        total.second.sort();
    }
}

QStringList TotalSharers::of(const Limit& limit) const {
    const auto total = m_byTotal.find({limit.counter, limit.window, limit.scope});
    return total != m_byTotal.end() ? total->second : QStringList();
}

PolicyChanges limitChanges(const ComparedChecks& checks, const TotalSharers& before,
                           const TotalSharers& after) {
    const auto covers = [](const PlacedLimit& one, const PlacedLimit& other) {
        return isNoRoomier(one.limit, other.limit);
    };
    PolicyChanges changes;
    for (const auto& edit : editsBetween(placedLimits(checks.before), placedLimits(checks.after), covers)) {
        PolicyChange& change =
            changes.emplace_back(changeOfEdit(edit, checks.tool, directionOfEdit(edit, covers)));
        if (!edit.before || !edit.after) {
            continue;
        }
        const Limit& was = edit.before->limit;
        const Limit& now = edit.after->limit;
        change.sentence = sentenceOfNewMaximum(was, now).value_or(change.sentence);
        // A limit that leaves a shared total makes room in it for the others.
        const bool movesTotal = was.window != now.window || was.scope != now.scope;
        if (movesTotal && before.of(was).size() > 1 &&
            (!after.of(was).isEmpty() || !std::ranges::includes(after.of(now), before.of(was)))) {
            change.direction = Direction::Looser;
            change.sentence += ", which no longer shares its total";
        }
    }
    return changes;
}

} // namespace toolsluice::policy
