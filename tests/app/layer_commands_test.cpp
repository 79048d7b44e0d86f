#include "tests/core/policy/policy_text.h"
#include "tests/support/registry.h"

#include <QDir>

namespace toolsluice::test {

class LayerCommandsTest : public QObject {
    Q_OBJECT

    static QByteArray allowingWith(const QByteArray& members) {
        return requoted("{'version': '1+ext', 'default': 'allow', " + members + '}');
    }

private slots:
    void checkFollowsExtendsButReadsNoOtherLayer() {
        const Scratch scratch;
        QVERIFY(QDir(scratch.path()).mkpath("app") && QDir().mkpath(scratch.home()));
        scratch.write("toolsluice/machine.json", allowingWith("'hide': ['*']"));
        scratch.write(
            "base.json",
            allowingWith("'guardrails': {'files': {'allow': ['${project}'], 'otherwise': 'deny'}}"));
        const QString policy = scratch.write("app/policy.json", allowingWith("'extends': ['../base.json']"));
        const CommandOutput output =
            scratch.run({"check", policy, "-"},
                        requoted("{'tool': 't', 'arguments': {'path': 'a'}, 'cwd': '/p', 'expect': 'allow'}\n"
                                 "{'tool': 't', 'arguments': {'path': '/p/a'}, 'expect': 'deny', 'rule': "
                                 "'../base.json:/guardrails/files/otherwise'}"));
        QCOMPARE(output.err, "");
        QCOMPARE(output.exitCode, 0);
    }

    void aBrokenSharedFileIsNamed() {
        const Scratch scratch;
        const QString policy = scratch.write("policy.json", allowingWith("'extends': ['base.json']"));
        scratch.write("base.json", allowingWith("'guardrail': {}"));
        for (const auto& [arguments, exitCode] :
             {std::pair(QStringList{"validate", policy}, 1), std::pair(QStringList{"check", policy, "-"}, 1),
              std::pair(QStringList{"run", "--policy", policy, "--", "cat"}, 2),
              std::pair(QStringList{"server", "add", "s", "--policy", policy, "--", "cat"}, 2)}) {
            const CommandOutput output = scratch.run(arguments);
            VERIFY_CONTAINS(output.err, "base.json");
            VERIFY_CONTAINS(output.err, R"(Did you mean "guardrails"?)");
            QCOMPARE(output.exitCode, exitCode);
        }
    }

    void serverEditLinksAValidFileInPlace() {
        const Scratch scratch;
        const QString first = scratch.write("first.json", allowingWith("'hide': []"));
        const QString second = scratch.write("second.json", allowingWith("'hide': []"));
        QCOMPARE(scratch.run({"server", "add", "s", "--policy", first, "--", "cat"}).exitCode, 0);

        VERIFY_CONTAINS(scratch.run({"server", "edit", "s"}).err, "--policy FILE");
        VERIFY_CONTAINS(scratch.run({"server", "edit", "other", "--policy", second}).err, "'other'");
        QCOMPARE(scratch.run({"server", "edit", "s", "--policy", scratch.write("bad.json", "{")}).exitCode,
                 2);
        VERIFY_CONTAINS(scratch.run({"server", "list"}).out, first);

        QCOMPARE(scratch.run({"server", "edit", "s", "--policy", second}).exitCode, 0);
        VERIFY_CONTAINS(scratch.run({"server", "list"}).out, second);
    }
};

REGISTER_TEST(LayerCommandsTest)

} // namespace toolsluice::test

#include "layer_commands_test.moc"
