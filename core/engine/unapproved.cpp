#include "core/engine/unapproved.h"

#include "core/policy/explain/decisions.h"
#include "core/policy/explain/flow_messages.h"

namespace toolsluice::engine {

namespace {

std::optional<Unapproved> unapprovedAfterRule(link::HoldEnd end, const QString& reason) {
    using store::Approval;
    const QString start = "This call needs a person's approval, and ";
    switch (end) {
    case link::HoldEnd::Allowed:
    case link::HoldEnd::AllowedForAWhile:
        return std::nullopt;
    case link::HoldEnd::Expired:
        return Unapproved{
            Approval::Expired,
            start + "nobody answered in time. It was not run. Ask the user to allow one retry under "
                    "Activity in Toolsluice, or to watch for the prompt; then repeat it unchanged.",
            true};
    case link::HoldEnd::NoApp:
        return Unapproved{Approval::Unanswered,
                          start +
                              "the Toolsluice app is not running. It was not run. Ask the user to open the "
                              "app, then repeat the call.",
                          true};
    case link::HoldEnd::AppQuit:
        return Unapproved{Approval::Unanswered,
                          start +
                              "the Toolsluice app quit before anyone answered. It was not run. Ask the user "
                              "to open the app, then repeat the call.",
                          true};
    case link::HoldEnd::TooManyWaiting:
        return Unapproved{Approval::Unanswered,
                          start + "too many calls are waiting already. It was not run. Repeat it once those "
                                  "have been answered."};
    case link::HoldEnd::TooLarge:
        return Unapproved{Approval::Unanswered,
                          start +
                              "its arguments are over 1 MiB, too much to review. It was not run. Send less "
                              "at a time, or ask the user to allow the tool in Toolsluice."};
    case link::HoldEnd::DeclinedInClient:
        return Unapproved{Approval::Denied,
                          start + "it was declined in this client. It was not run. Do not retry it, or seek "
                                  "the same result another way. Ask the user how to go on.",
                          true};
    case link::HoldEnd::UnansweredInClient:
        return Unapproved{Approval::Unanswered,
                          start + "the question in this client was not answered. It was not run. Ask the "
                                  "user to open the Toolsluice app, then repeat the call.",
                          true};
    case link::HoldEnd::Withdrawn:
        return Unapproved{Approval::Withdrawn,
                          start + "was withdrawn before anyone answered. It was not run."};
    case link::HoldEnd::Denied:
        break;
    }
    if (!reason.trimmed().isEmpty()) {
        return Unapproved{Approval::Denied, "The user denied this call, and says: " + reason.trimmed()};
    }
    return Unapproved{Approval::Denied, "The user denied this call. Do not retry it, or seek the same result "
                                        "another way. Ask the user how to go on."};
}

/// What follows the reason in the one sentence of flows. Empty where the usual message says more.
QString endOfFlowSentence(link::HoldEnd end) {
    switch (end) {
    case link::HoldEnd::NoApp:
    case link::HoldEnd::AppQuit:
    case link::HoldEnd::UnansweredInClient:
        return "so ask them to open the Toolsluice app and then repeat it";
    case link::HoldEnd::Expired:
        return "and nobody answered in time, so tell them before you repeat it";
    case link::HoldEnd::Denied:
    case link::HoldEnd::DeclinedInClient:
        return "and they refused, so do not try it another way";
    default:
        return {};
    }
}

} // namespace

std::optional<Unapproved> unapprovedAfter(link::HoldEnd end, const QString& reason,
                                          const link::HeldCall& call, const policy::Decision& question) {
    std::optional<Unapproved> unapproved = unapprovedAfterRule(end, reason);
    if (const QString rest = endOfFlowSentence(end);
        call.flow && policy::isRuleOfFlows(call.rule) && !rest.isEmpty() && reason.trimmed().isEmpty()) {
        unapproved.value().message =
            QString("After you read untrusted content, a call that %1 needs the user's approval, %2.")
                .arg(policy::describeFlow(call.flow->destinations, call.flow->harm), rest);
    }
    // With nobody there to ask, the agent can often say the same in a way that can be read.
    if (question.isUnclear && unapproved && unapproved->approval == store::Approval::Unanswered) {
        unapproved->message += ' ' + question.message;
    }
    return unapproved;
}

} // namespace toolsluice::engine
