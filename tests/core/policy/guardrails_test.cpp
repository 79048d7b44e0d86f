#include "core/policy/eval/call_line.h"
#include "core/policy/format/writer.h"
#include "core/policy/guardrails/entry_list.h"
#include "core/policy/guardrails/named_sets.h"
#include "tests/core/policy/policy_text.h"
#include "tests/support/registry.h"

namespace toolsluice::test {

class GuardrailsTest : public QObject {
    Q_OBJECT

    static policy::Policy allowing(const QByteArray& members) {
        return policyFrom("{'version': '1+ext', 'default': 'allow', " + members + '}');
    }

    static policy::Layer layerOf(policy::LayerKind kind, const QString& prefix, const QByteArray& members) {
        return {kind, prefix, {}, policy::CompiledPolicy(allowing(members))};
    }

    static policy::CallLine callOf(const QString& tool, const QByteArray& arguments,
                                   const QString& cwd = "/h/p") {
        return {.tool = tool, .arguments = SharedJson(json(requoted(arguments))), .cwd = cwd};
    }

    static policy::Decision judge(const QByteArray& members, const policy::CallLine& call) {
        return policy::DryRun(allowing(members), {.home = "/h"}).judge(call);
    }

private slots:
    void matchesEntries_data() {
        QTest::addColumn<QByteArray>("guardrail");
        QTest::addColumn<QByteArrayList>("fields");
        QByteArray guardrail;
        int number = 0;
        for (const QByteArray& line :
             contentOf(sourcePath("tests/fixtures/guardrail-entries.txt")).split('\n')) {
            ++number;
            if (!line.isEmpty() && !line.startsWith('#')) {
                const QByteArrayList fields = line.split('|');
                guardrail = fields.first().isEmpty() ? guardrail : fields.first();
                QTest::addRow("line %d", number) << guardrail << fields;
            }
        }
    }

    void matchesEntries() {
        QFETCH(QByteArray, guardrail);
        QFETCH(QByteArrayList, fields);
        const policy::Decision decision =
            judge("'guardrails': {" + guardrail + '}', callOf(fields.at(1).trimmed(), fields.at(2)));
        QCOMPARE((nameOf(decision.verdict) + ' ' + decision.rule.section('/', 3)).trimmed(),
                 fields.at(3).trimmed());
    }

    void refusesAnEntryThatCouldNeverMatch_data() {
        QTest::addColumn<QByteArray>("members");
        QTest::addColumn<QString>("hint");
        const auto entry = [](const QByteArray& guardrail, const QByteArray& text, const QString& hint) {
            QTest::newRow(guardrail + ' ' + text)
                << "'guardrails': {'" + guardrail + "': {'deny': ['" + text + "']}}" << hint;
        };
        entry("files", " ", "cannot be empty");
        entry("files", "./src", R"(Did you mean "${project}/src"?)");
        entry("files", "../x", R"(Did you mean "${project}/../x"?)");
        entry("files", "$HOME/.ssh", R"(Did you mean "~/.ssh"?)");
        entry("files", "${workspaceFolder}", R"(Did you mean "${project}"?)");
        entry("files", "/a/${user}", "stand for a folder");
        entry("files", "*.{pem,key}", "an entry for each");
        entry("files", "a\\bin", "control character");
        entry("files", "[z-a]", "bad range");
        entry("files", "@secrets", "Use @secret-files or @startup-files");
        entry("commands", "@local", "Use @read-only or @dangerous");
        entry("hosts", "!a.test", "can start with");
        entry("hosts", "https://a.test/x", R"(Did you mean "a.test"?)");
        entry("sql", "truncate", "select, insert");
        entry("recipients", "a@b.test, c@d.test", "an entry for each");
        QTest::newRow("kind") << QByteArray("'guardrails': {'file': {}}") << R"(Did you mean "files"?)";
        QTest::newRow("role") << QByteArray("'roles': {'t': {'args.a': 'comand'}}")
                              << R"(Did you mean "command"?)";
        QTest::newRow("path") << QByteArray("'roles': {'t': {'a': 'sql'}}") << R"(Did you mean "args.a"?)";
        QTest::newRow("URL") << QByteArray("'extends': ['https://a.test/p.json']")
                             << "Nothing is ever fetched";
    }

    void refusesAnEntryThatCouldNeverMatch() {
        QFETCH(QByteArray, members);
        QFETCH(QString, hint);
        const policy::ReadResult read = policy::readPolicy(documentWith(members));
        QVERIFY(!read);
        VERIFY_CONTAINS(read.error().message, hint);
    }

    void everyEntryOfANamedSetIsValid() {
        for (const auto kind : {policy::GuardrailKind::Files, policy::GuardrailKind::Hosts}) {
            for (const policy::NamedSet& set : policy::namedSetsFor(kind)) {
                QVERIFY(set.contents().size() > 10);
                for (const QString& entry : set.contents()) {
                    VERIFY_OK(policy::checkEntry(kind, set.usualList, entry));
                }
            }
        }
    }

    void theEntryForAPathMatchesJustThatPath() {
        for (const QString path : {"/h/a [1]/*?", "/x/{a,b}/${c}", "/h", "/x/a\\b", "/x/end "}) {
            policy::Policy policy{.unlisted = policy::Permission::Allow};
            const QString entry = policy::entryForPath(path, "/h");
            VERIFY_OK(policy::checkEntry(policy::GuardrailKind::Files, policy::Answer::Deny, entry));
            policy.guardrails[policy::GuardrailKind::Files].entries(policy::Answer::Deny) << entry;
            policy::DryRun run(policy, {.home = "/h"});
            QCOMPARE(run.judge({"read_file", SharedJson(Json{{"path", path + "/f"}})}).verdict,
                     policy::Verdict::Deny);
            QCOMPARE(run.judge({"read_file", SharedJson(Json{{"path", path + "x/f"}})}).verdict,
                     policy::Verdict::Allow);
        }
    }

    void writesWhatItRead() {
        const policy::Policy policy =
            allowing("'extends': 'a.json', 'roles': {'t': {'args.a.*': 'SQL'}}, 'guardrails': "
                     "{'sql': {'allow': 'select', 'otherwise': 'Ask', 'on_deny': 'No.'}}");
        QCOMPARE(compactJson(json(policy::writePolicy(policy))),
                 requoted("{'version':'1+ext','default':'allow','extends':['a.json'],'guardrails':{'sql':{'"
                          "allow':['select'],"
                          "'otherwise':'ask','on_deny':'No.'}},'roles':{'t':{'args.a.*':'sql'}}}"));
    }

    void namesTheEffectAndWhatWouldPass() {
        const QByteArray files =
            "'guardrails': {'files': {'deny': ['@secret-files'], 'allow': ['~/p'], 'otherwise': 'deny'}}";
        const policy::Decision decision =
            judge(files, callOf("read_file", "{'paths': ['/etc/hosts', '.env']}"));
        VERIFY_CONTAINS(decision.message, R"(reads "/h/p/.env", which counts as a secret file. )"
                                          R"(This guardrail passes "/h/p", except secret files.)");
        policy::DryRun run(allowing(files), {.home = "/h", .bases = {"/h"}});
        VERIFY_CONTAINS(run.judge(callOf("read_file", "{'path': 'a'}")).message, "give an absolute one");
        QCOMPARE(decision.argument, "/paths/1");
        QVERIFY(decision.effect == effects::EffectSummary({effects::EffectKind::Read, "/h/p/.env"}));
    }

    void anUnknownProjectMatchesNothing() {
        const QByteArray guardrail =
            "'guardrails': {'files': {'allow': ['${project}'], 'otherwise': 'deny'}}";
        const QByteArray rule =
            "'all_tools': {'require': [" + ruleText("path", "path_within", "['${project}', '~/docs']") + "]}";
        for (const QByteArray& members : {guardrail, rule}) {
            QCOMPARE(judge(members, callOf("read_file", "{'path': '/h/p/a'}")).verdict,
                     policy::Verdict::Allow);
            for (const char* cwd : {"", "/", "/h"}) {
                QCOMPARE(judge(members, callOf("read_file", "{'path': '/h/p/a'}", cwd)).verdict,
                         policy::Verdict::Deny);
            }
        }
        QCOMPARE(judge(rule, callOf("t", "{'path': '/h/docs/a'}")).verdict, policy::Verdict::Allow);
        QCOMPARE(judge(rule, callOf("t", "{'path': '~/docs/a'}")).verdict, policy::Verdict::Deny);
    }

    void aDenialInAnyLayerComesBeforeAQuestion() {
        const QByteArray limit = "'all_tools': {'limits': [{'counter': 'c', 'window': 'day', 'max': 2}]}";
        policy::DryRun run(
            policy::Layers(
                policy::CompiledPolicy(allowing("'guardrails': {'files': {'deny': ['b']}}, " + limit)),
                {layerOf(policy::LayerKind::Machine,
                         "machine:", "'guardrails': {'files': {'ask': ['a', 'b']}}, " + limit)}),
            {});
        QStringList rules;
        for (const char* path : {"a", "b", "c", "c", "c"}) {
            rules << run.judge(callOf("read_file", "{'path': '" + QByteArray(path) + "'}")).rule;
        }
        QCOMPARE(rules, QStringList({"machine:/guardrails/files/ask/0", "/guardrails/files/deny/0", "", "",
                                     "machine:/all_tools/limits/0"}));
    }

    void theServersRolesOnlyAddToTheManagedLayer() {
        const policy::CompiledPolicy own(allowing("'roles': {'t': {'args.path': 'none', 'args.x': 'read'}}"));
        const QByteArray denial =
            "'guardrails': {'files': {'deny': ['a']}}, 'roles': {'t': {'args.y': 'read'}}";
        for (const auto kind : {policy::LayerKind::Managed, policy::LayerKind::Machine}) {
            policy::DryRun run(policy::Layers(own, {layerOf(kind, "other:", denial)}), {});
            QCOMPARE(run.judge(callOf("t", "{'x': 'a'}")).verdict, policy::Verdict::Deny);
            QCOMPARE(run.judge(callOf("t", "{'y': 'a'}")).verdict, policy::Verdict::Deny);
            QCOMPARE(run.judge(callOf("t", "{'path': 'a'}")).verdict == policy::Verdict::Deny,
                     kind == policy::LayerKind::Managed);
        }
    }

    void theRolesOfASharedFileOnlyAddToTheOtherLayers() {
        const policy::CompiledPolicy own(allowing("'guardrails': {'files': {'deny': ['a']}}"));
        const QByteArray roles = "'roles': {'t': {'args.path': 'none', 'args.x': 'read'}}";
        policy::DryRun run(policy::Layers(own, {layerOf(policy::LayerKind::Shared, "team.json:", roles)}),
                           {});
        QCOMPARE(run.judge(callOf("t", "{'x': 'a'}")).verdict, policy::Verdict::Deny);
        QCOMPARE(run.judge(callOf("t", "{'path': 'a'}")).verdict, policy::Verdict::Deny);
    }

    void aRedactedEffectLeavesTheDecisionOpen() {
        const QByteArray files = "'guardrails': {'files': {'deny': ['a']}}";
        policy::CallLine call = callOf("t", "{'path': '[masked]', 'url': '[masked]'}");
        call.redacted = QStringList{"/url"};
        QCOMPARE(judge(files, call).verdict, policy::Verdict::Allow);
        call.redacted = QStringList{"/path"};
        QCOMPARE(judge(files, call).verdict, policy::Verdict::Unknown);
    }
};

REGISTER_TEST(GuardrailsTest)

} // namespace toolsluice::test

#include "guardrails_test.moc"
