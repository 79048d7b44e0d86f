#include "core/store/config/modes.h"
#include "tests/core/gateway/approval_rig.h"
#include "tests/support/registry.h"
#include "tests/support/requoted.h"

#include <QDir>

namespace toolsluice::test {

class LayersTest : public QObject {
    Q_OBJECT

    static QByteArray denying(const QByteArray& entry, const QByteArray& more = {}) {
        return allowingPolicy(requoted("'guardrails':{'files':{'deny':['" + entry + "']}}" + more));
    }

    QByteArray readLine(const QByteArray& path) {
        return callLine(++m_id, "read_file", requoted("'arguments':{'path':'" + path + "'}"));
    }

    /// The rule that decides a read of `path`.
    QString ruleFor(SessionRig& rig, const QByteArray& path) {
        rig.ask(readLine(path));
        return rig.log().back().rule;
    }

    int m_id = 0;

private slots:
    void cleanup() { qunsetenv("TOOLSLUICE_MANAGED_POLICY"); }

    void aNewOrChangedLayerAppliesFromTheNextCall() {
        SKIP_ON_WINDOWS("It names paths that have no drive.");
        SessionRig rig;
        QCOMPARE(ruleFor(rig, "/x/a"), "");
        const QString machine = rig.scratch().write("toolsluice/machine.json", denying("a"));
        QCOMPARE(ruleFor(rig, "/x/a"), "machine:/guardrails/files/deny/0");
        QVERIFY(rig.log().back().effect == effects::EffectSummary({effects::EffectKind::Read, "/x/a"}));

        rig.scratch().write("toolsluice/machine.json", "{");
        QCOMPARE(ruleFor(rig, "/x/a"), "machine:/guardrails/files/deny/0");
        QCOMPARE(ruleFor(rig, "/x/b"), "");
        VERIFY_CONTAINS(rig.alerts.back().message, machine);

        QVERIFY(QFile::remove(machine));
        QCOMPARE(ruleFor(rig, "/x/a"), "");
    }

    void aLayerThatWasNeverReadDenies() {
        SessionRig rig(allowingPolicy(requoted("'extends':['missing.json']")));
        QCOMPARE(ruleFor(rig, "/x/a"), engine::builtin::noPolicy);
        VERIFY_CONTAINS(rig.alerts.back().message, "missing.json");
        rig.scratch().write("missing.json", allowAllPolicy);
        QCOMPARE(ruleFor(rig, "/x/a"), "");

        QVERIFY(QFile::link("gone.json", rig.home().machinePolicyPath()));
        QCOMPARE(ruleFor(rig, "/x/a"), engine::builtin::noPolicy);
    }

    void followsExtendsAndRefusesACycle() {
        SessionRig rig(allowingPolicy(requoted("'extends':['team/base.json','team/common.json']")));
        QVERIFY(QDir(rig.scratch().path()).mkpath("team"));
        rig.scratch().write("team/base.json", denying("a", ",'extends':['common.json']"));
        rig.scratch().write("team/common.json", denying("b"));
        QCOMPARE(ruleFor(rig, "/x/a"), "team/base.json:/guardrails/files/deny/0");
        QCOMPARE(ruleFor(rig, "/x/b"), "team/common.json:/guardrails/files/deny/0");
        QCOMPARE(ruleFor(rig, rig.scratch().path("team/common.json").toUtf8()), engine::builtin::ownFiles);

        rig.scratch().write("team/common.json", denying("b", ",'extends':['../policy.json']"));
        QCOMPARE(ruleFor(rig, "/x/c"), engine::builtin::noPolicy);
        VERIFY_CONTAINS(rig.alerts.back().message, "circle");
    }

    void aLayerHidesToolsAndTheClientIsTold() {
        SessionRig rig;
        rig.shakeHands();
        rig.scratch().write("toolsluice/machine.json", allowingPolicy(requoted("'hide':['secret_a']")));
        rig.await(gateway::Outgoing::Kind::Notification, "tools/list_changed");
        QVERIFY(!rig.ask(requestLine(++m_id, "tools/list")).contains("secret_a"));
    }

    void observingNeverLiftsTheManagedLayer() {
        ApprovalRig rig(denying("own"));
        const QByteArray limit =
            ",'hide':['secret_a'],'all_tools':{'limits':[{'counter':'c','window':'day','max':2}]}";
        qputenv("TOOLSLUICE_MANAGED_POLICY",
                rig.scratch().write("managed.json", denying("a", limit)).toUtf8());
        VERIFY_OK(store::startObserving(rig.home(), "scripted", "default",
                                        rig.time.now() + std::chrono::hours(1), store::Denials::Lift));
        QVERIFY(!rig.ask(requestLine(++m_id, "tools/list")).contains("secret_a"));
        VERIFY_CONTAINS(rig.ask(readLine("/x/a")), "managed:/guardrails/files/deny/0");
        VERIFY_CONTAINS(rig.ask(readLine("/x/own")), "ran");
        VERIFY_CONTAINS(rig.ask(readLine("/x/b")), "ran");
        VERIFY_CONTAINS(rig.ask(readLine("/x/b")), "managed:/all_tools/limits/0");
    }

    void aPassFollowsItsEntry() {
        SKIP_ON_WINDOWS("It names paths that have no drive.");
        const auto asking = [](const QByteArray& entries) {
            return allowingPolicy(requoted("'guardrails':{'files':{'ask':[" + entries + "]}}"));
        };
        ApprovalRig rig(asking("'a','b'"));
        const link::HeldCall held = rig.hold(readLine("/x/a"));
        QVERIFY(held.effect == effects::EffectSummary({effects::EffectKind::Read, "/x/a"}));
        rig.app->answer(held.logRowId, link::Answer::AllowForAWhile);
        VERIFY_CONTAINS(rig.awaitReply(m_id), "ran");
        QVERIFY(rig.log().back().effect == held.effect);

        rig.setPolicy(asking("'b','a'"));
        VERIFY_CONTAINS(rig.ask(readLine("/x/a")), "ran");
        QCOMPARE(rig.hold(readLine("/x/b")).rule, "/guardrails/files/ask/0");
    }

    void logsNoEffectThatMayShowAMaskedValue() {
        SessionRig rig(allowingPolicy(requoted("'guardrails':{'commands':{'otherwise':'deny'}}")));
        for (const QByteArray arguments : {"{'command':'a','env':{'PASSWORD':'it\\u0027s-zebra'}}",
                                           "{'credentials':{'command':'a zebra; b'}}"}) {
            VERIFY_CONTAINS(rig.ask(callLine(++m_id, "run", requoted("'arguments':" + arguments))),
                            "Blocked");
            QVERIFY(!store::toJsonLine(rig.log().back()).contains("zebra"));
        }
    }

    void judgesAndHoldsResourceReads() {
        ApprovalRig rig(allowingPolicy(requoted("'guardrails':{'files':{'deny':['a'],'ask':['b']}}")));
        const auto readResource = [this](const QByteArray& uri) {
            return requestLine(++m_id, "resources/read", requoted("'uri':'" + uri + "'"));
        };
        VERIFY_CONTAINS(rig.ask(readResource("file:///x/a")), "/guardrails/files/deny/0");
        const link::HeldCall held = rig.hold(readResource("file:///x/b"));
        QVERIFY(!held.isToolCall && rig.heard("resources/read").isEmpty());
        VERIFY_CONTAINS(held.arguments, "file:///x/b");
        rig.app->answer(held.logRowId, link::Answer::AllowOnce);
        VERIFY_CONTAINS(rig.awaitReply(m_id), "from");
        rig.app->answer(rig.hold(readResource("file:///y/b")).logRowId, link::Answer::Deny);
        VERIFY_CONTAINS(rig.awaitReply(m_id), "The user denied");
        QCOMPARE(rig.heard("resources/read").size(), 1);
    }

    void looksForSecretsInPromptsAndResources() {
        SessionRig rig(allowingPolicy(
            requoted("'all_tools':{'deny_if':[{'conditions':[]},{'conditions':[{'path':'args.**',"
                     "'op':'has_secret','value':true}]}]}")));
        const QByteArray key = "ghp_madeup0madeup1madeup2";
        VERIFY_CONTAINS(
            rig.ask(requestLine(1, "prompts/get", requoted("'name':'p','arguments':{'a':'" + key + "'}"))),
            "deny_if/1");
        VERIFY_CONTAINS(rig.ask(requestLine(2, "resources/read", requoted("'uri':'a:b?k=" + key + "'"))),
                        "deny_if/1");
        VERIFY_CONTAINS(rig.ask(requestLine(3, "resources/read", requoted("'uri':'a:b'"))), "from");
    }

    void logsNoEffectWhenOnlyKeysAreKept() {
        SessionRig rig(denying("*.txt"));
        VERIFY_OK(store::editConfig(rig.home(), [](store::Config& config) {
            config.settings.storesKeysOnly = true;
            return Result<>();
        }));
        VERIFY_CONTAINS(rig.ask(readLine("diary.txt")), "diary.txt");
        QVERIFY(rig.log().back().effect && !store::toJsonLine(rig.log().back()).contains("diary"));
    }
};

REGISTER_TEST(LayersTest)

} // namespace toolsluice::test

#include "layers_test.moc"
