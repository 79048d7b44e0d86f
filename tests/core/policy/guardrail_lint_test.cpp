#include "core/policy/format/writer.h"
#include "core/policy/lint/warnings.h"
#include "core/policy/presets/recommend.h"
#include "tests/core/policy/policy_text.h"
#include "tests/support/random_policy.h"
#include "tests/support/registry.h"

namespace toolsluice::test {

using namespace policy;

class GuardrailLintTest : public QObject {
    Q_OBJECT

    static QByteArray toolList() {
        const auto tool = [](const QByteArray& name, const QByteArray& required,
                             const QByteArray& more = {}) {
            return "{'name': '" + name + "', 'inputSchema': {'required': ['" + required +
                   "'], 'properties': {'" + required + "': {'type': 'string'}" + more + "}}}";
        };
        return requoted(
            '[' +
            QByteArrayList{
                tool("read_file", "path"), tool("write_file", "path", ", 'content': {'type': 'string'}"),
                tool("read_many", "note", ", 'paths': {'type': 'array', 'items': {'type': 'string'}}"),
                tool("run", "command"), tool("fetch", "url"), tool("push", "branch"), tool("send", "to"),
                tool("query", "sql"), tool("get_issue", "owner", ", 'repo': {'type': 'string'}"),
                tool("ask_db", "id", ", 'text': {'type': 'string', 'description': 'The SQL query'}")}
                .join(',') +
            ']');
    }

    static std::vector<Tool> tools() { return *readToolList(json(toolList())); }

    static KnownServer server() {
        KnownServer known;
        for (const Tool& tool : tools()) {
            known.tools.push_back({tool.name, tool.inputSchema, false, badgeTools({tool}).front().roles});
        }
        return known;
    }

    static Policy allowing(const QByteArray& members) {
        return policyFrom("{'version': 1, 'default': 'allow', " + members + '}');
    }

    /// `rule` is "TOOL KIND PATH OP VALUE", with "*" for all tools. Unless `isAlone`, other tools are
    /// allowed.
    static Policy withRule(const QByteArray& rule, bool isAlone = false) {
        const QByteArrayList words = rule.split(' ');
        const QByteArray checks =
            "{'" + words[1] + "': [" + ruleText(words[2], words[3], words.mid(4).join(' ')) + "]}";
        Policy made = allowing(words[0] == "*" ? "'all_tools': " + checks
                                               : "'tools': {'" + words[0] + "': " + checks + '}');
        made.unlisted = isAlone ? Permission::Deny : Permission::Allow;
        return made;
    }

    /// `call` is "TOOL ARGUMENTS".
    static Verdict verdictOn(const Policy& policy, const QByteArray& call) {
        const Json arguments = json(requoted(call.mid(call.indexOf(' '))));
        return CompiledPolicy(policy).evaluate(call.left(call.indexOf(' ')), &arguments, {}).verdict;
    }

    static std::vector<Warning> movable(const Policy& policy, const KnownServer& known = server()) {
        std::vector<Warning> warnings = findWarnings(policy, known);
        std::erase_if(warnings, [](const Warning& warning) { return !warning.move; });
        return warnings;
    }

    static QString outlineOf(const GuardrailMove& move) {
        return QString("%1 %2 %3%4")
            .arg(nameOf(move.kind), nameOf(move.list), move.entries.join(','),
                 move.removesCondition ? "" : " keep");
    }

private slots:
    void aMoveClosesTheGap_data() {
        QTest::addColumn<QByteArray>("rule");
        QTest::addColumn<int>("kind");
        QTest::addColumn<QString>("move");
        QTest::addColumn<QByteArray>("leak");
        const auto row = [](const char* rule, WarningKind kind, const char* move, const char* leak) {
            QTest::newRow(rule) << QByteArray(rule) << static_cast<int>(kind) << QString(move)
                                << QByteArray(leak);
        };
        const auto never = WarningKind::NeverMatches;
        const auto spelling = WarningKind::PassedBySpelling;
        const char* readsKey = "read_file {'path': '/a/keys/k'}";
        row("read_file deny_if path path_within ['/a/keys/**']", never, "files deny /a/keys/", readsKey);
        row("read_file deny_if path path_within ['/a/keys ']", never, "files deny /a/keys/", readsKey);
        row(R"(read_file deny_if path regex '\bkeys\b')", never, "files deny *keys*", readsKey);
        row("read_file deny_if path regex '/KEYS/i'", never, "files deny *KEYS*", readsKey);
        row("read_file deny_if path eq '*.pem'", never, "files deny *.pem", "read_file {'path': '/a.pem'}");
        row("push deny_if branch in ['release/*']", never, "branches deny release/*",
            "push {'branch': 'release/1'}");
        row("run ask_if command command_in ['rm *']", never, "commands ask rm", "run {'command': 'rm a'}");
        row(R"(read_file deny_if path regex '(^|/)\\.env$|\\.(pem|key)$')", spelling,
            "files deny .env,*.pem,*.key", "read_file {'path': '/a/.env/'}");
        row("write_file ask_if path eq '/a/b'", spelling, "writes ask /a/b", "write_file {'path': '/a//b'}");
        row("read_many deny_if paths contains '.env'", spelling, "files deny *.env*",
            "read_many {'paths': ['/a/.env']}");
        row("read_file require path regex '^/a/.*$'", spelling, "files allow /a/",
            "read_file {'path': '/a/../b'}");
        row("read_many require paths.* regex '^/a/.*$'", spelling, "files allow /a/ keep",
            "read_many {'paths': ['/a/../b']}");
        row("run deny_if command contains 'rm -rf'", WarningKind::CommandDenyList,
            "commands deny rm -rf keep", "run {'command': 'rm -fr a'}");
        row("run require command regex '^(ls|pwd).*$'", spelling, "commands allow ls *,pwd *",
            "run {'command': 'ls; id'}");
        row("run ask_unless command command_in ['rm -rf out']", spelling, "commands allow rm -rf out",
            "run {'command': 'rm -rf out ~'}");
        row("run ask_unless command command_in ['git log', 'npm test']", spelling,
            "commands allow @read-only,npm test * keep", "run {'command': 'git log --output=/a'}");
        row(R"(query require sql regex '(?i)^\\s*select')", WarningKind::UnanchoredPattern,
            "sql allow select", "query {'sql': 'SELECT 1; DELETE FROM a'}");
        row("ask_db deny_if text contains 'DROP TABLE'", spelling, "sql deny drop keep",
            "ask_db {'text': 'drop table a'}");
        row("fetch deny_if url contains 'bad.test'", spelling, "hosts deny bad.test keep",
            "fetch {'url': 'https://BAD.test'}");
        row(R"(fetch require url regex '^https://a\\.test.*$')", spelling, "hosts allow a.test keep",
            "fetch {'url': 'https://a.test.b.test'}");
        row("push require branch neq 'main'", spelling, "branches deny main",
            "push {'branch': 'refs/heads/main'}");
        row("push deny_if branch regex '(?i)^[Mm]ain$'", spelling, "branches deny Main,main keep",
            "push {'branch': 'refs/heads/main'}");
        row("read_file require path eq '/a'", WarningKind::PassedByOtherTool, "files allow /a keep",
            "read_many {'paths': ['/b']}");
        row("get_issue deny_if owner eq 'acme'", spelling, "repos deny acme/* keep",
            "get_issue {'owner': 'ACME', 'repo': 'a'}");
        row(R"(send require to regex '^.*@a\\.test$')", spelling, "recipients allow *@a.test",
            "send {'to': 'x@b.test, y@a.test'}");
        row("read_file deny_if path path_within ['/a/keys']", WarningKind::PassedByOtherTool,
            "files deny /a/keys/ keep", "read_many {'paths': ['/a/keys/k']}");
        row("* deny_if path path_within ['/a/keys']", WarningKind::LackedBySomeTools,
            "files deny /a/keys/ keep", "read_many {'paths': ['/a/keys/k']}");
    }

    void aMoveClosesTheGap() {
        QFETCH(QByteArray, rule);
        QFETCH(int, kind);
        QFETCH(QString, move);
        QFETCH(QByteArray, leak);
        const Policy before = withRule(rule);
        const std::vector<Warning> warnings = movable(before);
        QCOMPARE(warnings.size(), 1U);
        QCOMPARE(static_cast<int>(warnings[0].kind), kind);
        QCOMPARE(outlineOf(*warnings[0].move), move);
        const Policy after = applyMove(before, *warnings[0].move);
        QCOMPARE(verdictOn(before, leak), Verdict::Allow);
        QVERIFY(verdictOn(after, leak) != Verdict::Allow);
        QCOMPARE(readPolicy(writePolicy(after))->policy, after);
        for (const Warning& left : findWarnings(after, server())) {
            QVERIFY2(left.kind == WarningKind::SkippedByOmission, qPrintable(left.message));
        }
    }

    void aMoveFreesOrdinaryCalls() {
        for (const char* rule : {"* deny_if ** path_within ['/b']", "* require path path_within ['/a']"}) {
            const Policy before = withRule(rule);
            const Policy after = applyMove(before, *movable(before).at(0).move);
            QCOMPARE(verdictOn(before, "read_many {'note': 'hello', 'paths': ['/a/x']}"), Verdict::Deny);
            QCOMPARE(verdictOn(after, "read_many {'note': 'hello', 'paths': ['/a/x']}"), Verdict::Allow);
            QCOMPARE(verdictOn(after, "read_many {'paths': ['/b/x']}"), Verdict::Deny);
        }
    }

    void noEntryIsMadeUp() {
        Policy joint = withRule("write_file deny_if path contains '.txt'");
        joint.tools[0].checks.rules(RuleKind::DenyIf)[0].conditions.push_back(
            {{{"content"}}, Operator::Eq, SharedJson(Json(""))});
        Policy beside = withRule("read_file require path regex '^/a/b/.*$'");
        beside.guardrails =
            allowing("'guardrails': {'files': {'allow': '/', 'otherwise': 'deny'}}").guardrails;
        Policy milder = withRule("read_file ask_if path eq '/a'");
        milder.guardrails[GuardrailKind::Files].otherwise = Answer::Deny;
        for (const Policy& policy :
             {joint, beside, milder, withRule("read_file deny_if path regex '^/a/[0-9]+$'"),
              withRule("run require command command_in ['python']"),
              withRule("query deny_if sql contains 'salaries'")}) {
            const GuardrailMove move = *movable(policy).at(0).move;
            QCOMPARE(move.entries, QStringList());
            QCOMPARE(applyMove(policy, move), policy);
        }
    }

    void onARemoteServerEntriesMatchAtAnyDepth() {
        const KnownServer remote{server().tools, true};
        QCOMPARE(outlineOf(*movable(withRule("read_file deny_if path eq '/a/b'"), remote).at(0).move),
                 "files deny a/b");
        QVERIFY(movable(withRule("read_file require path regex '^/a/.*$'"), remote)
                    .at(0)
                    .move->entries.isEmpty());
    }

    void aMoveNeverAdmitsWhatARandomRuleNamed() {
        int moves = 0;
        for (quint32 seed = 0; seed < 150; ++seed) {
            RandomPolicies random(seed);
            const Policy before = random.nextGuardedPolicy();
            for (const Warning& warning : movable(before, {})) {
                const Policy after = applyMove(before, *warning.move);
                VERIFY_OK(readPolicy(writePolicy(after)));
                moves += static_cast<int>(after != before);
                const CompiledPolicy old(before);
                const CompiledPolicy moved(after);
                for (int count = 0; count < 40 && !warning.move->removesCondition; ++count) {
                    const QString tool = random.nextTool();
                    const Json arguments = random.nextArguments();
                    const Verdict was = old.evaluate(tool, &arguments, {}).verdict;
                    const Verdict now = moved.evaluate(tool, &arguments, {}).verdict;
                    QVERIFY2(now == was || was == Verdict::Allow || now == Verdict::Deny,
                             QByteArray::number(seed));
                }
            }
        }
        QVERIFY(moves > 5);
    }

    void soundRulesGetNoWarning() {
        for (const char* rule :
             {"read_file require path path_within ['~/a']", "read_file deny_if path path_within ['/a']",
              "read_file require path in ['/a', '/b']", R"(read_file require path regex '^/a/\\w+\\.txt$')",
              "run require command command_in ['ls', 'git status', 'npm test']",
              "run require command regex '^ls [a-z/]+$'", "fetch require url host_in ['a.test']",
              R"(fetch require url regex '^https://a\\.test/.*$')", "push require branch regex '^fix/.*$'",
              "push deny_if branch contains 'main'", "write_file require content neq '*.env'",
              "send require to eq 'a@b.test'", "* deny_if ** has_secret true"}) {
            for (const Warning& warning : findWarnings(withRule(rule, true), server())) {
                QFAIL(qPrintable(rule + (": " + warning.message)));
            }
        }
        for (const Preset preset : presets) {
            QVERIFY(findWarnings(presetPolicy(preset, badgeTools(tools())), server()).empty());
        }
        QVERIFY(findWarnings(recommendedMachinePolicy()).empty());
    }

    void judgesGuardrails_data() {
        QTest::addColumn<QByteArray>("members");
        QTest::addColumn<QString>("pointer");
        const auto row = [](const QByteArray& guardrail, const QString& place = {}) {
            const QByteArray kind = guardrail.left(guardrail.indexOf(' '));
            QTest::newRow(guardrail.constData())
                << "'guardrails': {'" + kind + "': {" + guardrail.mid(kind.size()) + "}}"
                << (place.isEmpty() ? place : "/guardrails/" + kind + place);
        };
        row("files 'allow': ['~/a']", "/allow/0");
        row("files 'deny': '~/a/', 'allow': ['~/b', '~/a/b'], 'otherwise': 'ask'", "/allow/1");
        row("files 'deny': '@secret-files', 'ask': '.env.local'", "/ask/0");
        row("files 'deny': ['~/a/', '!~/a/b/c'], 'allow': '~/a/b', 'otherwise': 'ask'");
        row("files 'deny': '@secret-files', 'allow': ['${project}/', '*.md', '**/docs/'], 'otherwise': "
            "'ask'");
        row("files 'deny': ['!a.pem', '*.pem']", "/deny/0");
        row("files 'deny': ['*.key', '!a.pem', '*.pem']", "/deny/1");
        row("files 'deny': ['/a', '!/b/c']", "/deny/1");
        row("files 'deny': ['*.pem', '!certs/', '/a/b', '!/a']");
        row("writes 'allow': 'src/', 'otherwise': 'deny'", "/allow/0");
        row("commands 'deny': 'git push', 'allow': 'git push origin dev', 'otherwise': 'ask'", "/allow/0");
        row("commands 'deny': 'git push --force', 'allow': 'git push *', 'otherwise': 'ask'");
        for (const QByteArray entry :
             {"@dangerous", "*", "bash *", "python *", "python -c *", "npm *", "npx *", "sudo *"}) {
            row("commands 'otherwise': 'ask', 'allow': '" + entry + "'", "/allow/0");
        }
        row("commands 'otherwise': 'ask', 'allow': ['@read-only', 'npm test *', 'python -m pytest *', 'npx "
            "tsc *', 'ls *']");
        row("hosts 'deny': 'a.test', 'ask': '*.a.test'", "/ask/0");
        row("hosts 'deny': '*.a.test', 'ask': 'a.test'");
        row("repos 'deny': ['acme/*', 'app']", "/deny/1");
        row("branches 'deny': 'main', 'ask': 'main*'");
        for (const char* habit :
             {"files 'deny': 'secret-files'", "files 'deny': '.*env$'", "files 'deny': '.env, .pem'",
              "writes 'deny': '/secrets'", "commands 'deny': '^sudo'", "commands 'deny': 'git push:*'",
              "branches 'deny': 'origin/main'", "recipients 'deny': '@a.test'"}) {
            row(habit, "/deny/0");
        }
        row("files 'deny': ['/etc/', '/srv/secrets', 'Doe, J.pdf']");
        row("commands 'deny': 'npm run deploy:*'");
        QTest::newRow("missing role")
            << QByteArray("'guardrails': {'sql': {'deny': 'drop'}}") << "/guardrails/sql";
        QTest::newRow("covers no tool")
            << QByteArray(
                   "'guardrails': {'recipients': {'deny': 'a'}}, 'roles': {'send': {'args.to': 'none'}}")
            << "/guardrails/recipients";
        QTest::newRow("no such tool")
            << QByteArray("'roles': {'sent': {'args.to': 'none'}}") << "/roles/sent";
        QTest::newRow("no such argument")
            << QByteArray("'roles': {'read_many': {'args.paths.*': 'read', 'args.x': 'sql'}}")
            << "/roles/read_many/args.x";
    }

    void judgesGuardrails() {
        QFETCH(QByteArray, members);
        QFETCH(QString, pointer);
        QStringList pointers;
        for (const Warning& warning : findWarnings(allowing(members), server())) {
            pointers << warning.pointer;
        }
        QCOMPARE(pointers.join(' '), pointer);
    }

    void warnsOfGuardrailsUnderADefaultThatDeniesAll() {
        const Policy policy = policyFrom(documentWith("'guardrails': {'files': {'deny': '/secrets'}}"));
        const std::vector<Warning> warnings = findWarnings(policy, KnownServer());
        QCOMPARE(warnings.size(), 2U);
        VERIFY_CONTAINS(warnings.front().message, "Did you mean \"${project}/secrets\"?");
        QCOMPARE(warnings.back().pointer, "/default");
    }

    void aCopiedFragmentIsToldWhereItBelongs() {
        VERIFY_CONTAINS(readPolicy(R"({"send": {"limits": []}})").error().message,
                        R"(Put them under "tools")");
        VERIFY_CONTAINS(readPolicy(R"({"files": {"deny": []}})").error().message,
                        R"(Put it under "guardrails")");
        VERIFY_CONTAINS(readPolicy(R"({"alltools": {"limits": []}})").error().message,
                        R"(Did you mean "all_tools")");
    }

    void theCommandsFollowExtends() {
        const Scratch scratch;
        const QString list = scratch.write("tools.json", toolList());
        Policy own = withRule("push deny_if branch eq 'main'");
        own.extends << "base.json";
        const QString file = scratch.write("p.json", writePolicy(own));
        scratch.write("base.json", requoted("{'version': 1, 'default': 'allow',\n'hide': 3}"));
        const CommandOutput broken = scratch.run({"validate", file});
        QCOMPARE(broken.exitCode, 1);
        VERIFY_CONTAINS(broken.err, "base.json:2:1: error: /hide");
        QCOMPARE(scratch.run({"export", "--portable", file}).exitCode, 1);

        scratch.write("base.json",
                      writePolicy(allowing(
                          "'hide': ['send'], 'guardrails': {'sql': {'deny': 'drop', 'allow': 'select'}}")));
        const CommandOutput valid = scratch.run({"validate", file});
        VERIFY_CONTAINS(valid.out, "with 2 warnings");
        VERIFY_CONTAINS(valid.err, R"(Move it to a guardrail: "branches": {"deny": ["main"]})");
        VERIFY_CONTAINS(valid.err, "warning: /guardrails/sql/allow/0");
        VERIFY_CONTAINS(scratch.run({"export", file}).err, "will not find base.json");

        const CommandOutput exported = scratch.run({"export", "--portable", file, "--tools", list});
        const Policy portable = readPolicy(QString(exported.out).toUtf8())->policy;
        VERIFY_CONTAINS(exported.err, "loosened: base.json:/guardrails");
        QCOMPARE(verdictOn(portable, "push {'branch': 'dev'}"), Verdict::Allow);
        for (const char* call :
             {"push {'branch': 'main'}", "query {'sql': 'SELECT 1'}", "send {}", "unknown {}"}) {
            QCOMPARE(verdictOn(portable, call), Verdict::Deny);
        }
        const Policy blind =
            readPolicy(QString(scratch.run({"export", "--portable", file}).out).toUtf8())->policy;
        QCOMPARE(verdictOn(blind, "push {'branch': 'dev'}"), Verdict::Deny);
    }
};

REGISTER_TEST(GuardrailLintTest)

} // namespace toolsluice::test

#include "guardrail_lint_test.moc"
