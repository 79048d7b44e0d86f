#include "core/policy/lint/rule_warnings.h"

#include "core/base/text.h"
#include "core/effects/definition_roles.h"
#include "core/json/json.h"
#include "core/policy/explain/describe.h"
#include "core/policy/model/edit.h"
#include "core/policy/model/names.h"
#include "core/policy/operators/operator.h"

#include <QSet>

namespace toolsluice::policy {

namespace {

/// Bounds the work, which grows with the product of the values and the conditions.
constexpr std::size_t maxValuesTried = 256;
constexpr std::size_t maxConditionsJoined = 16;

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
        argument.choices.size() > maxValuesTried) {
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

/// Says why `condition` is true of no call, alone or together with `others`. Returns nothing if it can be
/// true, or if that cannot be told. `argument` is the schema's entry for its path, or null.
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
        if (other->path == condition.path && joined.size() < maxConditionsJoined) {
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

/// A condition is compared with at most this many earlier ones.
constexpr std::size_t maxEarlierConditions = 200;

bool asksForAbsence(const Condition& condition) {
    return specOf(condition.op).argument == ArgumentKind::Presence && *condition.value == Json(false);
}

/// The paths, and their parents, that a call cannot leave out without being stopped.
void addDemandedPaths(const RuleSet& checks, QSet<QStringList>& demanded) {
    const auto demand = [&](const QStringList& path) {
        const qsizetype keys =
            std::ranges::find_if(path, [](const QString& key) { return key == "*" || key == "**"; }) -
            path.begin();
        for (qsizetype length = 1; length <= keys; ++length) {
            demanded << path.first(length);
        }
    };
    for (const RuleKind kind : ruleKinds) {
        for (const Rule& rule : checks.rules(kind)) {
            for (const Condition& condition : rule.conditions) {
                if (isRequirement(kind) ? !asksForAbsence(condition)
                                        : asksForAbsence(condition) && rule.conditions.size() == 1) {
                    demand(condition.path.segments);
                }
            }
        }
    }
    for (const Limit& limit : checks.limits) {
        demand(limit.incrementFrom.value_or(ArgumentPath()).segments);
    }
}

/// Nothing if the schema has the path, or does not say what lies there.
std::optional<QString> whyUnknown(const ArgumentPath& path, const ArgumentSchema& schema) {
    QStringList known;
    for (const QString& key : path.segments) {
        if (key == "**" || !schema.find(known + QStringList{key})) {
            break;
        }
        known << key;
    }
    const QString missing = path.segments.value(known.size(), "**");
    if (missing == "**" || (schema.isCut && !known.isEmpty())) {
        return std::nullopt;
    }
    QStringList siblings;
    for (const Argument& argument : schema.arguments) {
        if (argument.path.size() == known.size() + 1 && argument.path.first(known.size()) == known) {
            siblings << argument.path.last();
        }
    }
    const Argument* parent = schema.find(known);
    const ValueType container = missing == "*" ? ValueType::Array : ValueType::Object;
    if (siblings.isEmpty() && parent && (parent->types.empty() || parent->accepts(container))) {
        return std::nullopt;
    }
    const std::optional<QString> nearest = closestMatch(missing, siblings);
    return QString("The server lists no argument \"%1\" here.%2")
        .arg(path.segments.join('.'), nearest ? QString(" Did you mean \"%1\"?").arg(*nearest) : QString());
}

std::optional<QString> whyDenyListFails(RuleKind kind, const Condition& condition) {
    const Listing listing = specOf(condition.op).listing;
    const bool listsBadValues = listing == (isRequirement(kind) ? Listing::Exceptions : Listing::Matches);
    if ((listing == Listing::MatchingCommands && !isRequirement(kind)) ||
        (listsBadValues &&
         effects::likelyRoleOf({.path = condition.path.segments}) == effects::Role::Command)) {
        return "A list of forbidden commands is easy to get around, as with /bin/rm or env rm. List the "
               "allowed commands instead.";
    }
    return std::nullopt;
}

class RuleReview {
public:
    explicit RuleReview(const LintInput& input) : m_input(input) {
        addDemandedPaths(input.checks, m_demanded);
        addDemandedPaths(input.allTools, m_demanded);
    }

    std::vector<Warning> run() && {
        for (const RuleKind kind : ruleKinds) {
            m_earlier.clear();
            for (std::size_t index = 0; index < m_input.checks.rules(kind).size(); ++index) {
                m_address = {m_input.tool, kind, index};
                reviewRule(kind, m_input.checks.rules(kind)[index], pointerTo(m_address));
            }
        }
        for (std::size_t index = 0; index < m_input.checks.limits.size(); ++index) {
            if (const auto& path = m_input.checks.limits[index].incrementFrom) {
                reviewPath(*path, pointerTo({m_input.tool, std::nullopt, index}) + "/increment_from");
            }
        }
        return std::move(m_warnings);
    }

private:
    void warn(WarningKind kind, const QString& pointer, const std::optional<QString>& message) {
        if (message) {
            m_warnings.push_back({kind, pointer, *message, m_input.tool});
        }
    }

    void reviewRule(RuleKind kind, const Rule& rule, const QString& pointer) {
        if (rule.conditions.empty()) {
            const bool isState = m_input.tool && isStateRule(kind, rule);
            warn(isState ? WarningKind::DormantRules : WarningKind::NeverMatches, pointer,
                 whyPointless(kind));
        }
        // Every requirement must hold at once, whereas each denial stands alone.
        if (!isRequirement(kind)) {
            m_earlier.clear();
        }
        for (std::size_t index = 0; index < rule.conditions.size(); ++index) {
            reviewCondition(kind, rule.conditions[index], pointer + "/conditions/" + QString::number(index));
        }
    }

    std::optional<QString> whyPointless(RuleKind kind) const {
        if (isRequirement(kind)) {
            return "This rule has no condition, so it stops no call.";
        }
        if (kind == RuleKind::DenyIf && m_input.checks.ruleCount() + m_input.checks.limits.size() > 1) {
            return "This rule denies every call, so the others never apply. Remove it, or give it a "
                   "condition.";
        }
        return std::nullopt;
    }

    void reviewPath(const ArgumentPath& path, const QString& pointer) {
        if (m_input.schema && parsePath(formatPath(path))) {
            warn(WarningKind::UnknownName, pointer, whyUnknown(path, *m_input.schema));
        }
    }

    void reviewCondition(RuleKind kind, const Condition& condition, const QString& pointer) {
        reviewPath(condition.path, pointer + "/path");
        // An invalid condition in a draft already shows an error.
        const Result<Predicate> predicate = Predicate::compile(condition);
        if (!predicate) {
            return;
        }
        const Argument* argument =
            m_input.tool && m_input.schema ? m_input.schema->find(condition.path.segments) : nullptr;
        const OperatorSpec& spec = specOf(condition.op);
        if (argument && kind == RuleKind::DenyIf && spec.operand.kind != OperandKind::Flag) {
            warn(WarningKind::SkippedByOmission, pointer + "/path", whySkipped(*argument, *predicate));
        }
        if (auto bypass = m_input.bypasses.review(m_address, condition, pointer,
                                                  weaknessOf(kind, condition, pointer))) {
            m_warnings.push_back(std::move(*bypass));
        }
        warn(WarningKind::NeverMatches, pointer, whyNeverTrue(condition, m_earlier, argument));
        if (m_earlier.size() < maxEarlierConditions) {
            m_earlier.push_back(&condition);
        }
    }

    std::optional<Warning> weaknessOf(RuleKind kind, const Condition& condition,
                                      const QString& pointer) const {
        const auto whyTooLoose = specOf(condition.op).whyTooLoose;
        if (const auto why =
                isRequirement(kind) && whyTooLoose ? whyTooLoose(*condition.value) : std::nullopt) {
            return Warning{WarningKind::UnanchoredPattern, pointer + "/value", *why, m_input.tool};
        }
        if (const auto why = whyDenyListFails(kind, condition)) {
            return Warning{WarningKind::CommandDenyList, pointer + "/op", *why, m_input.tool};
        }
        return std::nullopt;
    }

    std::optional<QString> whySkipped(const Argument& argument, const Predicate& predicate) const {
        const bool hasHarmlessDefault = argument.defaultValue && !(*argument.defaultValue)->is_null() &&
                                        predicate.test(&**argument.defaultValue, {}).truth == Truth::False;
        QStringList path = argument.path;
        while (path.endsWith("*")) {
            path.removeLast();
        }
        if (argument.isAlwaysRequired || hasHarmlessDefault || path.contains("*") ||
            m_demanded.contains(path)) {
            return std::nullopt;
        }
        return QString("A call that leaves out the optional \"%1\" passes this rule. Add a rule that it must "
                       "be given, or say what is allowed instead.")
            .arg(path.join('.'));
    }

    const LintInput& m_input;
    /// Of the rule under review.
    CheckAddress m_address;
    QSet<QStringList> m_demanded;
    /// The conditions that must hold together with the next one.
    std::vector<const Condition*> m_earlier;
    std::vector<Warning> m_warnings;
};

} // namespace

std::vector<Warning> findRuleWarnings(const LintInput& input) {
    return RuleReview(input).run();
}

} // namespace toolsluice::policy
