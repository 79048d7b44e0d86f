#include "core/policy/explain/messages.h"

#include "core/base/text.h"
#include "core/json/json.h"
#include "core/policy/explain/describe.h"

namespace toolsluice::policy {

namespace {

QString blocked(const QString& why, const QString& next) {
    return QString("Blocked by policy: %1. %2").arg(why, next);
}

QString blockedAlways(const QString& why) {
    return blocked(why, "Do not retry it.");
}

QString blockedUnlessChanged(const QString& why) {
    return blocked(why, "Do not retry it unchanged.");
}

QString argumentName(const QString& pointer) {
    const QString name = keyOfSegment(pointer.mid(1).replace('/', '.'));
    return pointer.isEmpty() ? "the arguments" : shortened(name, 120);
}

QString ruleReason(RuleKind kind, const Rule& rule, const Finding& finding) {
    if (!finding.condition) {
        return asksPerson(kind) ? "every call to this tool needs it" : "this tool is not allowed";
    }
    QString reason = isRequirement(kind)
                         ? describeDemand(*finding.condition)
                         : (asksPerson(kind) ? "it is needed when " : "calls are refused when ") +
                               describe(kind, rule.conditions);
    if (finding.outcome.truth == Truth::Unclear) {
        return QString("%1 %2, since %3").arg(argumentName(finding.argument), finding.outcome.advice, reason);
    }
    return reason;
}

QString roundedWait(Duration wait) {
    using std::chrono::ceil;
    if (wait > std::chrono::hours(2)) {
        return QString("%1 hours").arg(ceil<std::chrono::hours>(wait).count());
    }
    if (wait > std::chrono::minutes(2)) {
        return QString("%1 minutes").arg(ceil<std::chrono::minutes>(wait).count());
    }
    const auto seconds = ceil<std::chrono::seconds>(wait).count();
    return seconds <= 1 ? "1 second" : QString("%1 seconds").arg(seconds);
}

} // namespace

QString hiddenMessage(const QString& tool) {
    return blockedAlways(QString("the tool %1 is not available").arg(shortened(tool, 120)));
}

QString unlistedMessage(const QString& tool) {
    return blockedAlways(QString("the tool %1 is not among those allowed").arg(shortened(tool, 120)));
}

QString ruleMessage(RuleKind kind, const Rule& rule, const Finding& finding) {
    const QString reason = ruleReason(kind, rule, finding);
    if (asksPerson(kind)) {
        return QString("Held for a person's approval: %1.").arg(reason);
    }
    return finding.condition ? blockedUnlessChanged(reason) : blockedAlways(reason);
}

QString redactedMessage(const QString& argument) {
    return QString("The decision depends on %1, which was redacted.").arg(argumentName(argument));
}

QString badCostMessage(const QString& argument, const QString& advice) {
    return blockedUnlessChanged(
        QString("%1 %2, since a limit counts it").arg(argumentName(argument), advice));
}

QString tooCostlyMessage(const Limit& limit, Amount cost) {
    const QString why = QString("this call counts as %1, which is over the limit of %2")
                            .arg(cost.toString(), describeAllowance(limit));
    return limit.incrementFrom ? blockedUnlessChanged(why) : blockedAlways(why);
}

QString limitReachedMessage(const Limit& limit, Amount left, std::optional<Duration> wait) {
    const QString state = left == Amount() ? "is used up" : QString("has only %1 left").arg(left.toString());
    return blocked(QString("the rate limit of %1 %2").arg(describeAllowance(limit), state),
                   wait ? QString("Retry in %1.").arg(roundedWait(*wait)) : "Retry later.");
}

QString unreadableTotalsMessage(const Error& cause) {
    return blocked("a limit could not be checked", cause.message);
}

} // namespace toolsluice::policy
