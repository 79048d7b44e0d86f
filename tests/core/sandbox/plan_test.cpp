#include "core/policy/format/sandbox_format.h"
#include "core/sandbox/files/exposed_files.h"
#include "core/sandbox/files/gaps.h"
#include "core/sandbox/packages/package.h"
#include "core/sandbox/suggestions.h"
#include "tests/core/policy/policy_text.h"
#include "tests/support/registry.h"

#include <QDir>

namespace toolsluice::test {

/// What is worked out before a sandbox starts.
class SandboxPlanTest : public QObject {
    Q_OBJECT

    /// In `line`, HOME stands for the home.
    sandbox::Command commandOf(QString line) const {
        const QStringList words = line.replace("HOME", m_home).split(' ');
        return {.program = words.first(), .arguments = words.sliced(1)};
    }

    static policy::Layers layersWith(const QByteArray& members) {
        return policy::Layers(
            policy::CompiledPolicy(policyFrom(documentWith(members.isEmpty() ? "'tools': {}" : members))));
    }

    Scratch m_scratch;
    QString m_home = QDir(m_scratch.path()).canonicalPath();

private slots:
    void initTestCase() {
        for (const char* file :
             {"docs/a.md", "data/shop.db", "keys/google.json", "notes.db", "app/package.json",
              "app/dist/index.js", "app/.env", "loose.py", "tool/main.py", "tool/helper.py",
              "work/node_modules/@local/server/package.json"}) {
            m_scratch.write(file, "");
        }
    }

    void suggestsWhatTheCommandAndTheGuardrailsName_data() {
        QTest::addColumn<QByteArray>("guardrails");
        QTest::addColumn<QByteArray>("suggested");
        const auto row = [](const char* line, const QByteArray& guardrails, const QByteArray& suggested) {
            QTest::newRow(line) << guardrails << suggested;
        };
        row("npx -y server HOME/docs ~/data .", "", "{'write': ['~/docs', '~/data', '${project}']}");
        row("node HOME/app/dist/index.js --db=HOME/data/shop.db", "", "{'write': ['~/data']}");
        row("uvx server --db HOME/notes.db --key HOME/keys/google.json", "",
            "{'read': ['~/keys/google.json']}");
        row("server ${workspaceFolder}/docs", "'files': {'allow': '${project}/src/*.c'}",
            "{'write': ['${project}/docs', '${project}/src']}");
        row("python3 HOME/tool/main.py", "", "{'read': ['~/tool']}");
        row("env PYTHONPATH=HOME/app OUT=HOME/data/new.json server", "",
            "{'read': ['~/app'], 'write': ['~/data']}");
        row("server postgres://me:p@ss@localhost/shop https://api.a.test/v1 http://127.0.0.1 "
            "wss://b.test:8443",
            "",
            "{'write': ['${project}'], 'hosts': ['localhost:5432', 'api.a.test', '127.0.0.1:80', "
            "'b.test:8443']}");
        row("server HOME/docs",
            "'files': {'allow': ['~/data/*.db', '*.md']}, 'writes': {'allow': '~/out/', 'otherwise': "
            "'deny'}, 'hosts': {'allow': '*.a.test'}",
            "{'read': ['~/docs', '~/data'], 'write': ['~/out'], 'hosts': ['*.a.test']}");
    }

    void suggestsWhatTheCommandAndTheGuardrailsName() {
        QFETCH(const QByteArray, guardrails);
        QFETCH(const QByteArray, suggested);
        const policy::SandboxRules rules = sandbox::suggestedRules(
            commandOf(QTest::currentDataTag()), layersWith("'guardrails': {" + guardrails + '}'), {}, m_home);
        QCOMPARE(compactJson(policy::sandboxJson(rules)), compactJson(json(requoted(suggested))));
    }

    void aServerThatTakesNoFilesIsSuggestedNone() {
        QVERIFY(sandbox::suggestedRules(commandOf("server"),
                                        layersWith("'guardrails': {'files': {'allow': '~/docs'}}"),
                                        {.takesFiles = false}, m_home) == policy::SandboxRules());
    }

    void allowingARefusalListsNoMoreThanItNeeds() {
        const sandbox::Command command = commandOf("server mysql://db.a.test/shop");
        QCOMPARE(sandbox::entriesToAllow({{"a.test", 443}}, {}, command), QStringList{"a.test"});
        QCOMPARE(
            sandbox::entriesToAllow({.endpoint = {"a.test", 22}, .needsPort = true}, {"a.test"}, command),
            QStringList{"a.test:22"});
        QCOMPARE(sandbox::entriesToAllow({{"localhost", 80}}, {}, command), QStringList{"localhost:80"});
        QCOMPARE(sandbox::entriesToAllow({{"db.a.test"}}, {}, command), QStringList{"db.a.test:3306"});
        QCOMPARE(sandbox::entriesToAllow({{"a.test", 443}, "10.0.0.1"}, {"a.test"}, command),
                 QStringList{"10.0.0.1:443"});
    }

    void findsThePackageOfARunner_data() {
        QTest::addColumn<QString>("fetch");
        QTest::addColumn<QString>("run");
        const auto row = [](const char* line, const char* fetch = "", const char* run = "") {
            QTest::newRow(line) << fetch << run;
        };
        row("npx -y @a/b@latest --port 1", "--package=@a/b@latest --yes --call exit",
            "--offline -y @a/b@latest --port 1");
        row("npx --quiet -p a --package=b tool -p c", "--quiet --package=a --package=b --yes --call exit",
            "--offline --quiet -p a --package=b tool -p c");
        row("npx @local/server");
        row("npx ./server");
        row("uvx tool@1 --with x", "--from tool@1 python -c pass", "--offline tool@1 --with x");
        row("uv tool run --refresh --python=3.12 --from a[b] tool",
            "tool run --python 3.12 --from a[b] python -c pass",
            "tool run --offline --python 3.12 --from a[b] tool");
        row("uv run server.py");
        row("uvx");
    }

    void findsThePackageOfARunner() {
        sandbox::Command command = commandOf(QTest::currentDataTag());
        command.folder = m_home + "/work";
        const sandbox::Package package = sandbox::packageOf(command, m_home).value_or(sandbox::Package());
        QTEST(package.fetchArguments.join(' '), "fetch");
        QTEST(package.runArguments.join(' '), "run");
    }

    void aFetchLearnsTheUsersRegistriesAndNoToken() {
        m_scratch.write(
            ".npmrc",
            "\xEF\xBB\xBF@corp:registry = https://npm.corp.test/\r\n//npm.corp.test/:_authToken=secret\r\n");
        const sandbox::Package package = sandbox::packageOf(commandOf("npx @corp/server"), m_home).value();
        QCOMPARE(package.variables.value("npm_config_@corp:registry"), "https://npm.corp.test/");
        QVERIFY(package.registries.contains("npm.corp.test"));
        QVERIFY(!package.variables.values().join(' ').contains("secret"));

        m_scratch.write(".config/uv/uv.toml", "[[index]]\nurl = 'https://me:secret@py.corp.test/simple'\n");
        sandbox::Command command = commandOf("uvx server");
        command.environment.insert("UV_INDEX_URL", "https://me:secret@mirror.test/simple");
        const sandbox::Package ofPython = sandbox::packageOf(command, m_home).value();
        QCOMPARE(ofPython.variables.values(),
                 (QStringList{"https://py.corp.test/simple", "https://mirror.test/simple"}));
        QVERIFY(ofPython.files.isEmpty());
    }

    void aScriptBringsItsPackageButNeverTheHome() {
        const auto runtimeOf = [this](const QString& line) {
            const sandbox::Confinement confinement{
                .layers = layersWith("'sandbox': {}"), .home = m_home, .privateFolder = "/unused"};
            return sandbox::planFor(confinement, commandOf(line)).value().view.runtime.filter(m_home);
        };
        m_scratch.write("package.json", "{}");
        QCOMPARE(runtimeOf("sh HOME/app/dist/index.js HOME/docs HOME/keys/google.json"),
                 QStringList{m_home + "/app"});
        QCOMPARE(runtimeOf("sh HOME/loose.py"), QStringList{m_home + "/loose.py"});
    }

    void saysWhatItCannotEnforce_data() {
        QTest::addColumn<QString>("said");
        const auto row = [](const QByteArray& sandbox, const QByteArray& guardrails, const char* said) {
            QTest::newRow("'sandbox': {" + sandbox + "}, 'guardrails': {" + guardrails + '}') << said;
        };
        row("", "'files': {'deny': '@secret-files'}", "");
        row("'write': '~/app'", "'files': {'deny': ['~/app/.env', '~/keys', '~/docs/**/x']}", "");
        row("'read': '~/app'", "'writes': {'deny': '.git/'}", "");
        row("'read': '~/app'", "'files': {'deny': ['*.pem', '~/**/x']}",
            "Not hidden from the server, since they match at any depth: *.pem, ~/**/x.");
        row("'write': '~/app'", "'writes': {'deny': '.git/'}",
            "Not read-only for the server, since they match at any depth: .git/.");
        row("'write': '~/app'", "'writes': {'deny': '~/app/.envrc'}",
            "could create these where they do not exist yet: ~/app/.envrc.");
        row("'read': '~/keys'", "'files': {'deny': '~/keys'}", "Left out, since it is denied");
        row("'write': '~/notes.db'", "", "Writable only in place: ~/notes.db.");
        row("'read': '~/absent'", "", "nothing is there: ~/absent.");
        row("'read': '${project}'", "", "no project is known");
    }

    void saysWhatItCannotEnforce() {
        QFETCH(const QString, said);
        const QStringList gaps = sandbox::describe(
            sandbox::gapsOf({.layers = layersWith(QTest::currentDataTag()), .home = m_home}));
        QCOMPARE(gaps.size(), said.isEmpty() ? 0 : 1);
        VERIFY_CONTAINS(gaps.join(' '), said);
    }

    void findsTheSecretFilesInReachWhetherOrNotTheyAreDenied() {
        const auto exposed = [this](const QByteArray& members, const QStringList& packages = {}) {
            return sandbox::entriesForExposedFiles(
                {.layers = layersWith(members), .home = m_home, .project = m_home + "/app"}, packages);
        };
        QCOMPARE(exposed("'sandbox': {'read': '${project}/'}"), QStringList{"${project}/.env"});
        QCOMPARE(exposed("'sandbox': {'read': '${project}'}, 'guardrails': {'files': {'deny': "
                         "['${project}/.env', '*.js']}}"),
                 QStringList{"${project}/dist/index.js"});
        QCOMPARE(exposed("'sandbox': {}", {m_home + "/app"}), QStringList{"~/app/.env"});
    }

    void validateNotesThemAndStillPasses() {
        const CommandOutput output = m_scratch.run(
            {"validate",
             m_scratch.write(
                 "policy.json",
                 documentWith("'sandbox': {'read': '/usr'}, 'guardrails': {'files': {'deny': '*.pem'}}"))});
        QCOMPARE(output.exitCode, 0);
        VERIFY_CONTAINS(output.err,
                        "note: /sandbox: Not hidden from the server, since they match at any depth: *.pem.");
    }
};

REGISTER_TEST(SandboxPlanTest)

} // namespace toolsluice::test

#include "plan_test.moc"
