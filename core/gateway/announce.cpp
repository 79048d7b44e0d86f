#include "core/gateway/announce.h"

#include "core/base/text.h"
#include "core/platform/diagnostics.h"

namespace toolsluice::gateway {

namespace {

constexpr qsizetype maxNoticeTextLength = 500;

/// The user needs no notice of a call that they are being asked about, denied, or saw withdrawn.
bool isKnownToUser(store::Approval approval) {
    return approval == store::Approval::Waiting || approval == store::Approval::Denied ||
           approval == store::Approval::Withdrawn;
}

} // namespace

void announce(link::AppLink& app, const link::LiveSession& session, const QString& name,
              const engine::Judgement& judgement) {
    if (judgement.logRowId != 0) {
        qCDebug(gatewayLog).noquote() << session.server << "log row" << judgement.logRowId
                                      << policy::nameOf(judgement.decision.verdict);
        app.announceLogChange();
    }
    if (!judgement.isAllowed() && !isKnownToUser(judgement.approval)) {
        app.announce(link::BlockedCall{.logRowId = judgement.logRowId,
                                       .server = session.server,
                                       .grant = session.grant,
                                       .tool = shortened(name, maxNoticeTextLength),
                                       .message = shortened(judgement.decision.message, maxNoticeTextLength),
                                       .front = session.front,
                                       .rule = shortened(judgement.decision.rule, maxNoticeTextLength)});
    }
}

} // namespace toolsluice::gateway
