#include "core/store/config/modes.h"
#include "tests/core/gateway/approval_rig.h"
#include "tests/support/registry.h"
#include "tests/support/requoted.h"

namespace toolsluice::test {

class RoundsTest : public QObject {
    Q_OBJECT

    static QByteArray firstRound(int id) { return callLine(id, "rounds", modernMeta()); }
    static QByteArray secondRound(int id) {
        return callLine(id, "rounds", requoted("'requestState':'s1',") + modernMeta());
    }

private slots:
    void asksUnderARuleAddedSinceTheFirstAndChargesOnce() {
        ApprovalRig rig(limitingPolicy("rounds", 1));
        VERIFY_CONTAINS(rig.ask(firstRound(1)), "input_required");
        rig.setPolicy(askingPolicy(
            "rounds", requoted("'limits':[{'counter':'c','window':'minute','max':1,'scope':'grant'}]")));
        rig.app->answer(rig.hold(secondRound(2)).logRowId, link::Answer::AllowOnce);
        VERIFY_CONTAINS(rig.awaitReply(2), "finished");
    }

    void chargesACallWhoseFirstWasOnlyObserved() {
        SessionRig rig(limitingPolicy("rounds", 1));
        VERIFY_OK(
            store::startObserving(rig.home(), "scripted", "default", rig.time.now() + std::chrono::hours(1)));
        VERIFY_CONTAINS(rig.ask(firstRound(1)), "input_required");
        VERIFY_OK(store::stopObserving(rig.home(), "scripted", "default", rig.time.now()));
        VERIFY_CONTAINS(rig.ask(secondRound(2)), "finished");
        VERIFY_CONTAINS(rig.ask(firstRound(3)), "Blocked");
    }
};

REGISTER_TEST(RoundsTest)

} // namespace toolsluice::test

#include "rounds_test.moc"
