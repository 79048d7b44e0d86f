#include "core/policy/lint/bypass_warnings.h"

#include "core/base/text.h"
#include "core/effects/call_reader.h"
#include "core/effects/commands/open_end.h"
#include "core/effects/hosts.h"
#include "core/policy/explain/describe.h"
#include "core/policy/operators/operator.h"

#include <QRegularExpression>

namespace toolsluice::policy {

namespace {

using effects::Role;

QString quotedSample(const QString& text) {
    return "“" + shortened(text, 120) + "”";
}

/// A wildcard or a pattern where text is compared as it stands.
std::optional<QString> whyLiteralNeverMatches(const Condition& condition, const MovableCondition& movable) {
    static const QRegularExpression pattern(R"(.\*|\*.|\A\^|.\$\z|\\\.)");
    const OperatorSpec& spec = specOf(condition.op);
    const std::optional<Shapes> texts = shapesOfTexts(*condition.value);
    if (!texts || !movable.shapes.isLiteral || spec.presumedRole || movable.role == Role::Command ||
        movable.role == Role::Sql) {
        return std::nullopt;
    }
    for (const QString& text : texts->texts) {
        if (text.contains(pattern)) {
            return quotedSample(text) +
                   " is compared as plain text, with no wildcards, so it matches nothing.";
        }
        if (spec.argument == ArgumentKind::Any && text != text.trimmed()) {
            return quotedSample(text) + " starts or ends with a space, so it matches nothing.";
        }
    }
    return std::nullopt;
}

std::optional<QString> whyEveryTextIsHeld(const Condition& condition) {
    if (!condition.path.segments.endsWith("**") || !specOf(condition.op).presumedRole) {
        return std::nullopt;
    }
    return "This is tried on every text, content too, and stops a call with any that it cannot read, such as "
           "“hello”.";
}

std::optional<QString> whyOtherSpellingPasses(const MovableCondition& movable) {
    const Condition& condition = movable.move.condition;
    const QStringList& texts = movable.shapes.texts;
    // These are sound beside a requirement, which they keep from climbing out of its folder.
    const bool forbidsClimbing = texts.filter("..").size() == texts.size();
    if (specOf(condition.op).presumedRole || movable.isCovered || forbidsClimbing) {
        return std::nullopt;
    }
    switch (movable.move.kind) {
    case GuardrailKind::Files:
    case GuardrailKind::Writes:
        return "This compares text, so another spelling of the path passes: a relative one, one with “./” or "
               "a final slash, or a link.";
    case GuardrailKind::Sql:
        return "This compares text, so the same statement passes in other letter case, with a comment in it, "
               "or inside another.";
    case GuardrailKind::Hosts:
        return "This compares text, so the same site passes in capitals, with a final dot or with an escape.";
    case GuardrailKind::Branches:
        if (std::ranges::all_of(
                texts, [](const QString& text) { return !text.isEmpty() && Shapes::isMark(text[0]); })) {
            return std::nullopt;
        }
        return "This compares text, so the same branch passes with “refs/heads/” before it.";
    case GuardrailKind::Repos:
        return movable.shapes.ignoresCase
                   ? std::nullopt
                   : std::optional<QString>(
                         "This compares text, so the same name passes in other letter case.");
    default:
        return "This compares text, so the same one passes in other letter case, or in a list with others.";
    }
}

/// What an agent could put at a mark of a shape to reach something else. `before` is the text up to there.
QStringList escapesAt(GuardrailKind kind, const QString& before) {
    const QString climb = QString("../").repeated(before.count('/')) + "etc/x";
    switch (kind) {
    case GuardrailKind::Files:
    case GuardrailKind::Writes:
        return before.contains('/') ? QStringList{before.endsWith('/') ? climb : '/' + climb} : QStringList();
    case GuardrailKind::Commands:
        return {before.isEmpty() ? "rm -rf x; " : "; rm -rf x"};
    case GuardrailKind::Sql:
        return {before.isEmpty() ? "DROP TABLE x; " : " 1; DROP TABLE x"};
    case GuardrailKind::Hosts:
        return {".elsewhere.test/", "elsewhere.test/", "https://elsewhere.test/"};
    case GuardrailKind::Recipients:
        return before.contains('@') ? QStringList{", x@elsewhere.test"} : QStringList{"x@elsewhere.test, x"};
    default:
        return {};
    }
}

QStringList escapesFrom(const QString& shape, GuardrailKind kind) {
    constexpr qsizetype maxEscapes = 12;
    const auto filled = [](QString text) { return text.remove(Shapes::openEnd).replace(Shapes::gap, 'x'); };
    QStringList escapes;
    for (qsizetype at = 0; at < shape.size() && escapes.size() < maxEscapes; ++at) {
        const QString before = Shapes::isMark(shape[at]) ? filled(shape.first(at)) : QString();
        for (const QString& escape : Shapes::isMark(shape[at]) ? escapesAt(kind, before) : QStringList()) {
            escapes << before + escape + filled(shape.sliced(at + 1));
        }
    }
    escapes.removeIf([kind](const QString& url) {
        return kind == GuardrailKind::Hosts &&
               !effects::hostOfPlainUrl(url).value_or("").endsWith(u"elsewhere.test");
    });
    return escapes;
}

bool hasConditionOn(const RuleSet* checks, const QStringList& path) {
    const auto isOnPath = [&](const Condition& condition) {
        const QStringList& own = condition.path.segments;
        return specOf(condition.op).shapes != nullptr &&
               (own == path || own + QStringList{"*"} == path || own.endsWith("**"));
    };
    return checks != nullptr && std::ranges::any_of(checks->rulesByKind, [&](const std::vector<Rule>& rules) {
               return std::ranges::any_of(
                   rules, [&](const Rule& rule) { return std::ranges::any_of(rule.conditions, isOnPath); });
           });
}

/// Whether a rule of `checks` that looks only at that path stops this value.
bool stopsValue(const RuleSet& checks, const ArgumentPath& path, const Json& value, int& triesLeft) {
    for (const RuleKind kind : ruleKinds) {
        const auto stops = [&](const Condition& condition) {
            if (condition.path != path || --triesLeft < 0) {
                return false;
            }
            const Result<Predicate> predicate = Predicate::compile(condition);
            return predicate &&
                   predicate->test(&value, {}).truth != (isRequirement(kind) ? Truth::True : Truth::False);
        };
        const auto ruleStops = [&](const Rule& rule) {
            return (isRequirement(kind) || rule.conditions.size() == 1) &&
                   std::ranges::any_of(rule.conditions, stops);
        };
        if (std::ranges::any_of(checks.rules(kind), ruleStops)) {
            return true;
        }
    }
    return false;
}

} // namespace

bool BypassReview::passes(const MovableCondition& movable, const QString& text) const {
    if (m_triesLeft <= 0) {
        return false;
    }
    const GuardrailMove& move = movable.move;
    const RuleSet* own = move.rule.tool ? settingOf(m_policy, *move.rule.tool).checks : nullptr;
    const Json value(text);
    if (stopsValue(m_policy.allTools, move.condition.path, value, m_triesLeft) ||
        (own != nullptr && stopsValue(*own, move.condition.path, value, m_triesLeft)) || m_triesLeft < 0) {
        return false;
    }
    if (!m_guardrails) {
        m_guardrails.emplace(Policy{.guardrails = m_policy.guardrails});
    }
    // Another guardrail may stop this very text, and still leave the way open.
    const Guardrails& all = m_policy.guardrails;
    const bool hasAllowList =
        all[move.kind].otherwise != Answer::Allow ||
        (move.kind == GuardrailKind::Writes && all[GuardrailKind::Files].otherwise != Answer::Allow);
    return !hasAllowList ||
           m_guardrails->evaluateEffects(effects::readValue(movable.role, text, {}), {}).verdict ==
               Verdict::Allow;
}

std::optional<QString> BypassReview::whyOtherTextPasses(const MovableCondition& movable) const {
    if (specOf(movable.move.condition.op).presumedRole) {
        return whyMoreWordsPass(movable);
    }
    for (const QString& shape : movable.shapes.texts) {
        for (const QString& text : escapesFrom(shape, movable.move.kind)) {
            if (passes(movable, text)) {
                return "This compares text, so it also passes " + quotedSample(text.trimmed()) + '.';
            }
        }
    }
    return std::nullopt;
}

std::optional<QString> BypassReview::whyMoreWordsPass(const MovableCondition& movable) const {
    using effects::OpenEnd;
    for (QString words : movable.role == Role::Command ? movable.shapes.texts : QStringList()) {
        words = words.remove(Shapes::openEnd).trimmed();
        const OpenEnd end = effects::openEndOf(words);
        if (end == OpenEnd::OnlyReads || end == OpenEnd::SameTask ||
            !passes(movable, words + " --any more")) {
            continue;
        }
        const char* outcome = end == OpenEnd::MayChange     ? "some make it change files or run a program"
                              : end == OpenEnd::MoreTargets ? "they can name more for it to act on"
                                                            : "they can make it run anything";
        return QString("Any words may follow %1, and %2.").arg(quotedSample(words), outcome);
    }
    return std::nullopt;
}

std::optional<QString> BypassReview::whyOtherToolPasses(const MovableCondition& movable) const {
    const GuardrailMove& move = movable.move;
    const bool hasAllowList = !movable.stops() && m_policy.guardrails[move.kind].otherwise != Answer::Allow;
    const bool isJoint =
        !isRequirement(*move.rule.kind) && findRule(m_policy, move.rule)->conditions.size() > 1;
    if (movable.isCovered || hasAllowList || isJoint || movable.role == Role::Cwd) {
        return std::nullopt;
    }
    const QStringList& unchecked = uncheckedArguments(move.kind, movable.role);
    return unchecked.isEmpty()
               ? std::nullopt
               : std::optional("No rule checks the same thing in " + someNames(unchecked) + '.');
}

const QStringList& BypassReview::uncheckedArguments(GuardrailKind kind, Role role) const {
    const auto [place, isNew] = m_unchecked.try_emplace({kind, role});
    if (!isNew) {
        return place->second;
    }
    // A rule on an owner says nothing of a repository's name, nor the other way round.
    const auto holdsTheSame = [&](const TextArgument& text) {
        return kind == GuardrailKind::Repos ? text.meant == role : isMadeFor(kind, text.meant);
    };
    for (const ReviewedTool& tool : m_planner.tools()) {
        for (const TextArgument& text : tool.texts) {
            if (tool.isCallable && !tool.alwaysAsks && holdsTheSame(text) &&
                !hasConditionOn(tool.checks, text.path) && !hasConditionOn(&m_policy.allTools, text.path)) {
                place->second << QString("%1 (%2)").arg(tool.name, text.path.join('.').remove(".*"));
            }
        }
    }
    return place->second;
}

std::optional<QString> BypassReview::whyLacking(const CheckAddress& address, const Condition& condition,
                                                const std::optional<MovableCondition>& movable) const {
    const bool isOfAbsence =
        specOf(condition.op).argument == ArgumentKind::Presence && *condition.value == Json(false);
    const bool stopsThem = isRequirement(*address.kind) != isOfAbsence;
    if (address.tool || condition.path.segments.first() == u"**" || (isOfAbsence && !stopsThem)) {
        return std::nullopt;
    }
    QStringList lacking;
    bool isKnown = false;
    for (const ReviewedTool& tool : m_planner.tools()) {
        const bool has = tool.schema.find(condition.path.segments.first(1)) != nullptr;
        isKnown = isKnown || has;
        if (!has && tool.isCallable && !tool.isOpen) {
            lacking << tool.name;
        }
    }
    if (!isKnown || lacking.isEmpty()) {
        return std::nullopt;
    }
    const QString start = QString(R"(Some tools have no "%1", so )").arg(condition.path.segments.first());
    if (stopsThem) {
        return start + "this stops every call to them: " + someNames(lacking) + '.';
    }
    if (!movable) {
        return start + "this never applies to them: " + someNames(lacking) + '.';
    }
    const std::optional<QString> others = whyOtherToolPasses(*movable);
    return others ? std::optional(start + "this never applies to them. " + *others) : std::nullopt;
}

std::optional<Warning> BypassReview::review(const CheckAddress& address, const Condition& condition,
                                            const QString& pointer, std::optional<Warning> weakness) const {
    const std::optional<MovableCondition> movable = m_planner.plan(address, condition);
    std::optional<Warning> found;
    const auto consider = [&](WarningKind kind, const char* member, const auto& why) {
        if (const std::optional<QString> message = found ? std::nullopt : why()) {
            found = Warning{kind, pointer + member, *message, address.tool};
        }
    };
    consider(WarningKind::NeverMatches, "/value", [&] {
        const auto whyNever = specOf(condition.op).whyNeverMatches;
        return whyNever  ? whyNever(*condition.value)
               : movable ? whyLiteralNeverMatches(condition, *movable)
                         : std::nullopt;
    });
    consider(WarningKind::StopsOrdinaryCalls, "/path", [&] { return whyEveryTextIsHeld(condition); });
    consider(WarningKind::LackedBySomeTools, "/path",
             [&] { return whyLacking(address, condition, movable); });
    if (!found && !(movable && movable->isCovered)) {
        found = std::move(weakness);
    }
    // A javascript: URL has no site, so no guardrail can take the place of a rule on it.
    if (!movable ||
        (movable->move.kind == GuardrailKind::Hosts && compactJson(*condition.value).contains("script:"))) {
        return found;
    }
    consider(WarningKind::PassedBySpelling, "/op", [&] {
        return movable->stops() ? whyOtherSpellingPasses(*movable) : whyOtherTextPasses(*movable);
    });
    consider(WarningKind::PassedByOtherTool, "/path", [&] { return whyOtherToolPasses(*movable); });
    if (found) {
        found->move = m_planner.complete(*movable);
    }
    return found;
}

} // namespace toolsluice::policy
