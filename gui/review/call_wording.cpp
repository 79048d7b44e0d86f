#include "gui/review/call_wording.h"

#include "core/base/text.h"
#include "core/policy/explain/decisions.h"
#include "core/sandbox/network/refusal.h"
#include "core/store/policies/policy_watch.h"
#include "gui/state/mask_exemption.h"

#include <QLocale>

namespace toolsluice::gui {

namespace {

qint64 totalOfHits(const detect::HitCounts& counts) {
    qint64 total = 0;
    for (const auto& [kind, count] : counts) {
        total += count;
    }
    return total;
}

} // namespace

QString CallWording::result(bool isBlocked) {
    return isBlocked ? tr("✕ Blocked") : tr("✓ Allowed");
}

QString CallWording::result(const store::LogRow& row) {
    if (isNote(row)) {
        return tr("• Note");
    }
    if (row.isWaiting()) {
        return tr("◔ Waiting");
    }
    if (row.isBlocked()) {
        return row.approval == store::Approval::Expired ? tr("✕ Expired") : result(true);
    }
    if (row.outcome == store::Outcome::Withheld) {
        return tr("⊘ Withheld");
    }
    if (row.approval != store::Approval::None) {
        return tr("✓ Approved");
    }
    return row.unenforcedVerdict ? tr("◎ Observed") : result(false);
}

Tone CallWording::tone(const store::LogRow& row) {
    if (isNote(row)) {
        return Tone::Neutral;
    }
    if (row.isWaiting() || row.outcome == store::Outcome::Withheld) {
        return Tone::Warning;
    }
    const bool isOnlyObserved = row.unenforcedVerdict && row.approval == store::Approval::None;
    return isOnlyObserved && !row.isBlocked() ? Tone::Accent : tone(row.isBlocked());
}

QString CallWording::approvalNote(const store::LogRow& row) {
    const QStringList byApproval{{},
                                 tr("It is held until you answer."),
                                 tr("You approved it."),
                                 tr("An earlier answer of yours let it through."),
                                 tr("You denied it."),
                                 tr("No answer came in time."),
                                 tr("The client gave up before you answered."),
                                 tr("Nobody could be asked.")};
    const QStringList byVerdict{tr("Not enforced: the policy would have allowed it too."),
                                tr("Not enforced: the policy would have blocked it."),
                                tr("Not enforced: the policy would have asked you.")};
    const QString observed =
        row.unenforcedVerdict ? byVerdict.value(static_cast<int>(*row.unenforcedVerdict)) : "";
    return (observed + ' ' + byApproval.value(static_cast<int>(row.approval))).trimmed();
}

QString CallWording::subject(const store::LogRow& row) {
    if (isNote(row) && row.method == store::policyChangeMethod) {
        return tr("Policy changed");
    }
    if (row.method == sandbox::refusalMethod) {
        return tr("Connection");
    }
    return visibleText(row.tool.isEmpty() ? row.method : row.tool);
}

QString CallWording::shortLayer(const store::LogRow& row) {
    const std::optional<policy::RuleName> rule = policy::parseRuleName(row.rule);
    // These are in the order of LayerKind.
    const QStringList words{tr("Your organisation"), tr("Every server"), tr("Shared file")};
    return rule ? words.value(static_cast<int>(rule->layer)) : QString();
}

QString CallWording::shortOutcome(const store::LogRow& row) {
    if (row.isWaiting()) {
        return tr("For your answer");
    }
    if (!row.isBlocked() && row.unenforcedVerdict.value_or(row.verdict) != row.verdict) {
        return row.unenforcedVerdict == policy::Verdict::Deny ? tr("Would block") : tr("Would ask");
    }
    if (const detect::HitCounts counts = maskedKindsOf(row);
        !counts.empty() && row.outcome == store::Outcome::Succeeded) {
        return tr("%L1 masked").arg(totalOfHits(counts));
    }
    switch (row.outcome) {
    case store::Outcome::Pending:
        return tr("No answer yet");
    case store::Outcome::NotSent:
        return row.isBlocked() ? shortLayer(row) : tr("Not sent");
    case store::Outcome::Succeeded:
        return row.duration && !isNote(row) ? duration(*row.duration) : QString();
    case store::Outcome::ToolError:
        return tr("Tool error");
    case store::Outcome::Failed:
        return tr("Failed");
    case store::Outcome::Cancelled:
        return tr("Cancelled");
    case store::Outcome::InputRequired:
        return tr("Needs input");
    case store::Outcome::TaskStarted:
        return tr("Task started");
    case store::Outcome::Withheld:
        return tr("The call ran");
    case store::Outcome::LeftToClient:
        break;
    }
    return {};
}

QString CallWording::cause(const store::LogRow& row, const QString& rule) {
    if (row.verdict == policy::Verdict::Deny) {
        return rule;
    }
    QStringList parts;
    if (policy::isRuleOfFlows(row.rule)) {
        parts << (row.effect ? tr("New destination after untrusted content")
                             : tr("Risky call after untrusted content"));
    }
    if (const QString kinds = maskedKinds(row); !kinds.isEmpty()) {
        parts << (row.outcome == store::Outcome::Withheld ? tr("Found %1") : tr("Masked %1")).arg(kinds);
    }
    parts << (row.isBlocked() ? approvalNote(row) : visibleText(row.error.simplified()));
    parts.removeAll(QString());
    return parts.join(" · ");
}

QString CallWording::maskedKinds(const store::LogRow& row) {
    QStringList kinds;
    for (const auto& [kind, count] : maskedKindsOf(row)) {
        kinds << tr("%1 ×%2").arg(visibleText(kind), QLocale().toString(count));
    }
    return kinds.join(", ");
}

QString CallWording::meaningOfKind(const QString& kind) {
    const QHash<QString, QString> meanings{
        {"labelled-secret", tr("A value whose name says that it is secret, as in DB_PASSWORD=…")},
        {"server-secret", tr("A key or password that Toolsluice gives this server")},
        {"private-key", tr("A private key, as for SSH or a certificate")},
        {"url-password", tr("The password in an address, as in postgres://me:…@db")},
        {"card-number", tr("The number of a payment card")},
        {"iban", tr("The number of a bank account")},
        {"ssn", tr("A US Social Security number")}};
    return meanings.value(kind, detect::groupOfKind(kind) == detect::HitGroup::Pattern
                                    ? tr("Text that matches the policy's pattern of this name")
                                    : tr("A key or token, recognised by its shape"));
}

QString CallWording::strippedNote(const store::LogRow& row) {
    const qint64 count = totalOfHits(row.masked) - totalOfHits(maskedKindsOf(row));
    return count == 0 || row.outcome == store::Outcome::Withheld
               ? QString()
               : tr("Hidden text, such as terminal colours, was stripped (×%L1).").arg(count);
}

QString CallWording::outcome(const store::LogRow& row, bool isBuiltIn) {
    if (isBuiltIn && row.outcome != store::Outcome::LeftToClient) {
        return row.isWaiting() ? tr("The client waits, and has not run the tool yet.")
                               : tr("The hook told the client not to run it.");
    }
    const QString length = duration(row.duration.value_or(Duration::zero()));
    switch (row.outcome) {
    case store::Outcome::Pending:
        return row.isWaiting() ? tr("The server has not seen this call yet.")
                               : tr("Sent to the server. No answer has been logged yet.");
    case store::Outcome::NotSent:
        return row.isBlocked() ? tr("The server never saw this call.")
                               : tr("It could not be sent, so it counts against no limit.");
    case store::Outcome::Succeeded:
        return tr("The server answered in %1.").arg(length);
    case store::Outcome::ToolError:
        return tr("The tool ran, and reported an error after %1.").arg(length);
    case store::Outcome::Failed:
        return tr("The server refused the call or stopped, after %1.").arg(length);
    case store::Outcome::Cancelled:
        return tr("The client cancelled after %1. The tool may have run.").arg(length);
    case store::Outcome::InputRequired:
        return tr("The server asked for more input after %1.").arg(length);
    case store::Outcome::TaskStarted:
        return tr("The server started a task, whose end has not been seen.");
    case store::Outcome::Withheld:
        return tr("The server answered in %1, and the agent was not given the result.").arg(length);
    case store::Outcome::LeftToClient:
        return tr("The hook let it pass. The client may still have asked you, and runs the tool itself.");
    }
    return {};
}

QString CallWording::duration(Duration length) {
    const double milliseconds = std::chrono::duration<double, std::milli>(length).count();
    if (milliseconds >= 1000) {
        return tr("%L1 s").arg(milliseconds / 1000, 0, 'f', 1);
    }
    return tr("%L1 ms").arg(milliseconds, 0, 'f', milliseconds < 10 ? 1 : 0);
}

QString CallWording::counts(qint64 calls, qint64 blocked) {
    if (calls == 0) {
        return tr("no calls");
    }
    const QString all = calls == 1 ? tr("1 call") : tr("%L1 calls").arg(calls);
    return blocked == 0 ? tr("%1, none blocked").arg(all)
                        : tr("%1, %2 blocked").arg(all, QLocale().toString(blocked));
}

QString CallWording::timeOfDay(Instant time) {
    return localTime(time).toString("HH:mm:ss");
}

QString CallWording::day(Instant time, Instant now) {
    const QDate date = localTime(time).date();
    const QDate today = localTime(now).date();
    if (date == today) {
        return {};
    }
    return QLocale().toString(date, date.year() == today.year() ? tr("d MMM") : tr("d MMM yy"));
}

QString CallWording::moment(Instant time, Instant now) {
    const QString date = day(time, now);
    return (date.isEmpty() ? tr("today") : date) + ' ' + timeOfDay(time);
}

QString CallWording::timeRange(Instant since, Instant until, Instant now) {
    const bool hasSeconds = localTime(since).time().second() != 0 || localTime(until).time().second() != 0;
    const QString format = hasSeconds ? "HH:mm:ss" : "HH:mm";
    const bool endsLater = until - since > std::chrono::hours(24) ||
                           localTime(until - Duration(1)).date() != localTime(since).date();
    const QString lastDay = day(until, now).isEmpty() ? tr("today") : day(until, now);
    return QString("%1 %2–%3")
        .arg(day(since, now), localTime(since).toString(format),
             (endsLater ? lastDay + ' ' : QString()) + localTime(until).toString(format))
        .trimmed();
}

} // namespace toolsluice::gui
