#include "core/policy/explain/decisions.h"
#include "core/policy/explain/describe.h"
#include "core/policy/format/portable.h"
#include "core/policy/format/writer.h"
#include "core/policy/learn/amend.h"
#include "core/policy/lint/warnings.h"
#include "core/policy/presets/merge.h"
#include "tests/core/policy/policy_text.h"
#include "tests/support/registry.h"

namespace toolsluice::test {

/// `results` and `flows` in all that reads, checks, describes, merges or exports a policy.
class ResultLanguageTest : public QObject {
    Q_OBJECT

    static policy::Policy allowing(const QByteArray& members) {
        return policyFrom("{'version': '1+ext', 'default': 'allow', " + members + '}');
    }

    static std::vector<policy::KnownTool> knownTools() {
        const auto known = [](const char* name, const char* properties, bool onlyReads) {
            return policy::KnownTool{.name = name,
                                     .inputSchema = SharedJson(Json{
                                         {"type", "object"}, {"properties", json(requoted(properties))}}),
                                     .onlyReads = onlyReads};
        };
        return {known("count", "{'limit': {'type': 'integer'}}", true),
                known("fetch", "{'url': {'type': 'string'}}", true),
                known("purge", "{'limit': {'type': 'integer'}}", false)};
    }

    static QStringList loosenedPointers(const policy::PortablePolicy& portable) {
        QStringList pointers;
        for (const policy::PortableChange& change : portable.changes) {
            pointers << (change.isLoosened ? QStringList{change.pointer} : QStringList());
        }
        return pointers;
    }

private slots:
    void aMistakeGetsOneErrorThatSaysWhatToWrite_data() {
        QTest::addColumn<QString>("advice");
        QTest::newRow("'secrets': 'mask'") << R"(/secrets: Put this under "results")";
        QTest::newRow("'trusted': ['a.test']") << R"(/trusted: Put this under "flows")";
        QTest::newRow("'guardrails': {'flows': {}}") << "at the top level";
        QTest::newRow("'results': 'mask'") << R"({"secrets": "mask"})";
        QTest::newRow("'flows': 'ask'") << R"({"after_untrusted": "ask"})";
        QTest::newRow("'results': {'hidden_text': 'mask'}") << R"(Use "strip")";
        QTest::newRow("'results': {'secrets': 'deny'}") << R"("block" to withhold the whole result)";
        QTest::newRow("'results': {'secret': 'mask'}") << R"(Did you mean "secrets"?)";
        QTest::newRow("'flows': {'after_untrusted': 'block'}") << R"(Use "ask", "deny" or "allow")";
    }

    void aMistakeGetsOneErrorThatSaysWhatToWrite() {
        QFETCH(const QString, advice);
        verifyOneError(QTest::currentDataTag(), advice);
    }

    void warnsOfWhatDoesNothingOrTooMuch_data() {
        QTest::addColumn<QString>("warning");
        QTest::newRow("'results': {'secrets': 'mask', 'except_kinds': 'github-tokn'}")
            << R"(/results/except_kinds/0 Nothing is masked as "github-tokn". Did you mean "github-token"?)";
        QTest::newRow(
            "'results': {'patterns': [{'name': 'badge', 'regex': 'B-[0-9]+'}], 'except_kinds': 'badge'}")
            << "";
        QTest::newRow("'results': {'secrets': 'mask', 'except_tools': ['count', 'fetsh']}")
            << R"(/results/except_tools/1 The server has no tool "fetsh". Did you mean "fetch"?)";
        QTest::newRow("'results': {'except_tools': 'fetch'}")
            << "/results/except_tools This list does nothing";
        QTest::newRow("'flows': {'trusted_tools': 'cuont'}")
            << "/flows/trusted_tools/0 The server has no tool";
        QTest::newRow("'flows': {'trusted_tools': 'count'}") << "";
        QTest::newRow("'flows': {'trusted': 'a.test'}") << "/flows/trusted This list does nothing";
        QTest::newRow("'flows': {'after_untrusted': 'ask', 'trusted': ['*@a.test', '*.a.test', '*']}")
            << R"(/flows/trusted/2 "*" also trusts whoever planted)";
        QTest::newRow("'flows': {'after_untrusted': 'ask'}, 'guardrails': {'hosts': {'allow': 'a.test'}}")
            << "";
    }

    void warnsOfWhatDoesNothingOrTooMuch() {
        QFETCH(const QString, warning);
        QStringList lines;
        for (const policy::Warning& each : findWarnings(allowing(QTest::currentDataTag()), {knownTools()})) {
            lines << each.pointer + ' ' + each.message;
            QVERIFY(isOnGuardrails(each));
        }
        VERIFY_CONTAINS(lines.join('\n'), warning);
        QCOMPARE(lines.size(), warning.isEmpty() ? 0 : 1);
    }

    void theirRulesAreToldInWords() {
        const policy::Policy rules = allowing(
            "'results': {'secrets': 'block', 'personal': 'mask'}, 'flows': {'after_untrusted': 'ask'}");
        QCOMPARE(describePointer(rules, "/results/secrets"), "Results: block those that hold secrets");
        QCOMPARE(describePointer(rules, "/results/personal"), "Results: mask personal data");
        QCOMPARE(describePointer(rules, "/flows/after_untrusted"),
                 "Flows: after untrusted content, ask me about new destinations and harmful calls");
        QCOMPARE(policy::parseRuleName("c:/team.json:/results/secrets").value().file, "c:/team.json");
        QVERIFY(policy::isRuleOfFlows("machine:/flows/after_untrusted"));
        QVERIFY(!policy::isRuleOfFlows("/tools/a:/flows/after_untrusted"));
    }

    void aPresetKeepsAndOnlyTightensThem() {
        const policy::Policy current = allowing("'results': {'secrets': 'block', 'except_tools': 'count'}, "
                                                "'flows': {'after_untrusted': 'deny', 'trusted': 'a.test'}");
        const policy::Policy merged =
            mergePreset(current, policy::recommendedPolicy({}), policy::CustomRules::Drop);
        QVERIFY(merged.flows == current.flows);
        QVERIFY((merged.results == policy::ResultRules{.secrets = policy::Handling::Block,
                                                       .stripsHiddenText = true,
                                                       .exceptTools = {"count"}}));
    }

    void onlyTheMachinePolicyRecommendsFlows() {
        const policy::ResultRules masking{.secrets = policy::Handling::Mask, .stripsHiddenText = true};
        for (const policy::Preset preset : policy::presets) {
            QVERIFY(presetPolicy(preset, {}).results == masking &&
                    !presetPolicy(preset, {}).flows.isActive());
        }
        QVERIFY(policy::recommendedMachinePolicy().results == masking);
        QVERIFY(policy::recommendedMachinePolicy().flows.afterUntrusted == policy::Answer::Ask);
    }

    void aPortableExportDeniesNoToolForMasking() {
        const policy::Policy recommended = policy::recommendedPolicy({{"count", risk::Category::Read}});
        const policy::PortablePolicy portable = makePortable(recommended);
        QVERIFY(!usesExtensions(portable.policy));
        QVERIFY(portable.policy.tools == recommended.tools);
        QCOMPARE(loosenedPointers(portable), (QStringList{"/results/secrets", "/results/hidden_text"}));
    }

    void aPortableExportDeniesWhatFlowsMayJudge() {
        const policy::PortablePolicy portable =
            makePortable(allowing("'flows': {'after_untrusted': 'ask'}"), knownTools());
        QVERIFY(!usesExtensions(portable.policy));
        QCOMPARE(settingOf(portable.policy, "count").state, policy::ToolState::Allow);
        for (const char* tool : {"fetch", "purge", "unknown"}) {
            QCOMPARE(settingOf(portable.policy, tool).state, policy::ToolState::Deny);
        }
        QCOMPARE(loosenedPointers(portable), QStringList{"/flows"});
    }

    void noRuleIsAmendedToGetPastFlows() {
        const policy::Layers layers{policy::CompiledPolicy(allowing("'flows': {'after_untrusted': 'deny'}"))};
        const policy::CallLine call{"fetch", SharedJson(Json{{"url", "https://new.test/"}})};
        const auto amendFor = [&](policy::Verdict wanted) {
            return amend(layers, call, {.wanted = wanted, .fullLimit = policy::flowsRule});
        };
        VERIFY_CONTAINS(amendFor(policy::Verdict::Allow).error().message, "Trust its destination");
        QVERIFY(!amendFor(policy::Verdict::Ask));
        QCOMPARE(amendFor(policy::Verdict::Deny).value().edits.size(), 1U);
    }

    void aDefenceOnlyTightens() {
        policy::Policy rules = allowing(
            "'results': {'secrets': 'block', 'except_tools': 't'}, 'flows': {'after_untrusted': 'deny'}");
        QVERIFY(!hasDefence(rules, policy::Defence::Masking, "t"));
        for (const policy::Defence defence : defencesAgainst(policy::AttackPattern::DataExfiltration)) {
            addDefence(rules, defence, "t");
            QVERIFY(hasDefence(rules, defence, "t"));
        }
        QVERIFY(rules == allowing("'results': {'secrets': 'block'}, 'flows': {'after_untrusted': 'deny'}"));
    }
};

REGISTER_TEST(ResultLanguageTest)

} // namespace toolsluice::test

#include "result_language_test.moc"
