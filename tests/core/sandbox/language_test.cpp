#include "core/policy/compare/changes.h"
#include "core/policy/format/portable.h"
#include "core/policy/format/writer.h"
#include "core/policy/presets/merge.h"
#include "core/sandbox/network/host_filter.h"
#include "tests/core/policy/policy_text.h"
#include "tests/support/registry.h"

namespace toolsluice::test {

/// A policy's `sandbox`, as it is read, written, merged and exported.
class SandboxLanguageTest : public QObject {
    Q_OBJECT

    static policy::Policy sandboxed(const QByteArray& sandbox) {
        return policyFrom(documentWith("'sandbox': " + sandbox));
    }

private slots:
    void aMistakeGetsOneErrorThatSaysWhatToWrite_data() {
        QTest::addColumn<QString>("advice");
        QTest::newRow("'sandbox': true") << "write an object";
        QTest::newRow("'sandbox': false") << "leave the key out";
        QTest::newRow("'guardrails': {'sandbox': {}}") << "at the top level";
        QTest::newRow("'sandbox': {'host': []}") << "Did you mean \"hosts\"?";
        QTest::newRow("'sandbox': {'read': 'docs'}") << "does not say where it is";
        QTest::newRow("'sandbox': {'read': './docs'}") << "Did you mean \"${project}/docs\"?";
        QTest::newRow("'sandbox': {'read': '$HOME/docs'}") << "Did you mean \"~/docs\"?";
        QTest::newRow("'sandbox': {'write': '~/docs/*.md'}") << "Name a whole folder, such as \"~/docs\"";
        QTest::newRow("'sandbox': {'write': ['~', '!~/.ssh']}") << "deny it in the Files guardrail";
        QTest::newRow("'sandbox': {'hosts': ['all']}") << "in place of the list";
        QTest::newRow("'sandbox': {'hosts': 'none'}") << "leave \"hosts\" out";
        QTest::newRow("'sandbox': {'hosts': '*'}") << "in place of the list";
        QTest::newRow("'sandbox': {'hosts': 'https://a.test/x'}") << "Did you mean \"a.test\"?";
        QTest::newRow("'sandbox': {'hosts': 'a.test:70000'}") << "outside 1 to 65535";
    }

    void aMistakeGetsOneErrorThatSaysWhatToWrite() {
        QFETCH(const QString, advice);
        verifyOneError(QTest::currentDataTag(), advice);
    }

    void itIsWrittenBackAsAnExtension() {
        for (const char* text :
             {"{}", "{'hosts': 'All'}", "{'read': ' ~/a/** ', 'hosts': ['[::1]:53', '@local']}"}) {
            const policy::Policy read = sandboxed(text);
            QVERIFY(read.sandbox.has_value());
            VERIFY_CONTAINS(QString(policy::writePolicy(read)), "1+ext");
            QVERIFY(policy::readPolicy(policy::writePolicy(read)).value().policy == read);
        }
    }

    void aPresetKeepsItAndAPortableExportReportsItsLoss() {
        const policy::Policy current = sandboxed("{'read': '~/a'}");
        QVERIFY(policy::mergePreset(current, {}, policy::CustomRules::Drop).sandbox == current.sandbox);
        const policy::PortablePolicy portable = policy::makePortable(current);
        QVERIFY(!portable.policy.sandbox);
        QVERIFY(portable.changes.size() == 1 && portable.changes.front().isLoosened);
    }

    void undoingEachChangeBetweenTwoSandboxesRestoresTheFirst() {
        const std::vector<policy::Policy> all{
            {},
            sandboxed("{}"),
            sandboxed("{'hosts': 'all', 'read': ['~/a', '~/b']}"),
            sandboxed("{'hosts': ['a.test', 'b.test'], 'write': '~/a', 'read': '~/b'}")};
        for (const policy::Policy& before : all) {
            for (policy::Policy after : all) {
                for (const policy::PolicyChange& change : policy::changesBetween(before, after)) {
                    change.undo(after);
                }
                QVERIFY(after == before);
            }
        }
    }

    void aHostPassesIfEveryLayerListsIt_data() {
        QTest::addColumn<QString>("host");
        QTest::addColumn<int>("port");
        QTest::addColumn<QString>("address");
        QTest::addColumn<QString>("refusedBy");
        const auto row = [](const char* host, int port, const char* address, const char* layer) {
            QTest::addRow("%s:%d at %s", host, port, address) << host << port << address << layer;
        };
        row("api.a.test", 443, "203.0.113.1", "");
        row("a.test", 443, "203.0.113.1", "machine:/sandbox/hosts");
        row("www.a.test", 443, "203.0.113.1", "/sandbox/hosts");
        row("evil-api.a.test", 443, "203.0.113.1", "/sandbox/hosts");
        row("db.a.test", 5432, "10.0.0.5", "");
        row("db.a.test", 22, "10.0.0.5", "/sandbox/hosts");
        for (const char* address :
             {"10.0.0.6", "127.0.0.1", "0.0.0.0", "::1", "169.254.169.254", "::ffff:192.168.0.1"}) {
            row("api.a.test", 443, address,
                address == QByteArray("10.0.0.6") ? "/sandbox/hosts" : "machine:/sandbox/hosts");
        }
    }

    void aHostPassesIfEveryLayerListsIt() {
        QFETCH(const QString, host);
        QFETCH(const int, port);
        QFETCH(const QString, address);
        const auto layer = [](const QString& prefix, const QByteArray& hosts) {
            return policy::Layer{.prefix = prefix,
                                 .policy = policy::CompiledPolicy(sandboxed("{'hosts': " + hosts + '}'))};
        };
        const sandbox::HostFilter filter(
            policy::Layers(layer({}, "['api.a.test', 'db.a.test:5432', '10.0.0.5']").policy,
                           {layer("managed:", "'all'"), layer("machine:", "['*.a.test', '10.0.0.0/8']")}));
        const sandbox::Endpoint endpoint{host, static_cast<quint16>(port)};
        const auto byName = filter.refusalOf(endpoint);
        const auto refusal = byName ? byName : filter.refusalOf(endpoint, QHostAddress(address));
        QTEST(refusal.value_or(sandbox::Refusal()).rule, "refusedBy");
    }

    void aFetchReachesPublicHostsAndItsRegistries() {
        const auto filter = sandbox::HostFilter::forFetching({"registry.inner.test"});
        QVERIFY(!filter.reachesAll());
        QVERIFY(!filter.refusalOf({"any.test", 443}, QHostAddress("203.0.113.1")));
        QVERIFY(!filter.refusalOf({"registry.inner.test", 443}, QHostAddress("10.0.0.1")));
        QVERIFY(filter.refusalOf({"any.test", 443}, QHostAddress("10.0.0.1")).has_value());
    }
};

REGISTER_TEST(SandboxLanguageTest)

} // namespace toolsluice::test

#include "language_test.moc"
