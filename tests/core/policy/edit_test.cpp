#include "core/policy/compare/changes.h"
#include "core/policy/explain/describe.h"
#include "core/policy/format/portable.h"
#include "core/policy/format/writer.h"
#include "tests/core/policy/policy_text.h"
#include "tests/support/rate_of.h"
#include "tests/support/registry.h"

namespace toolsluice::test {

using namespace policy;

class EditTest : public QObject {
    Q_OBJECT

    static Policy customPolicy() {
        return policyForTool("'require': [" + ruleText("command", "command_in", "['ls', 'git status']") +
                             "], 'deny_if': [" + ruleText("**", "has_secret", "true") +
                             "], 'rate_limit': '10/minute'");
    }

private slots:
    void everyStateKeepsTheRulesAndLimits() {
        const std::array plain{ToolState::Allow, ToolState::Ask, ToolState::Deny, ToolState::Hide};
        for (const ToolState first : plain) {
            for (const ToolState second : plain) {
                Policy edited = customPolicy();
                setState(edited, {"t"}, first);
                setState(edited, {"t"}, second);
                QCOMPARE(settingOf(edited, "t").state, second);
                setState(edited, {"t"}, ToolState::Allow);
                QVERIFY(edited == customPolicy());
            }
        }
    }

    void showingOneToolKeepsTheOthersHidden() {
        Policy edited{.unlisted = Permission::Allow, .hide = {"*"}};
        setState(edited, {"a"}, ToolState::Allow, {"a", "b"});
        QCOMPARE(edited.hide, QStringList{"b"});
        QCOMPARE(edited.unlisted, Permission::Deny);
    }

    void setsAndClearsARate() {
        Policy edited = policyForTool("'action': 'deny'");
        setRate(edited, {"t"}, Rate{5});
        setRate(edited, {"t"}, Rate{10, std::chrono::hours(1)});
        QVERIFY(edited == policyForTool("'action': 'deny', 'rate_limit': '10/hour'"));
        QVERIFY(rateOf(edited, "t") == (Rate{10, std::chrono::hours(1)}));
        setRate(edited, {"t", "other"}, std::nullopt);
        QVERIFY(edited == policyForTool("'action': 'deny'"));
        setRate(edited, {"unlisted"}, Rate{5});
        QCOMPARE(settingOf(edited, "unlisted").state, ToolState::Deny);
    }

    void handlesThousandsOfTools() {
        QStringList tools;
        for (int i = 0; i < 5000; ++i) {
            tools << "tool" + QString::number(i);
        }
        Policy edited;
        setState(edited, tools, ToolState::Ask);
        QCOMPARE(settingsOf(edited, tools).back().state, ToolState::Ask);
        QCOMPARE(changesBetween({}, edited).size(), 5000U);
        QVERIFY(policyFrom(writePolicy(edited)) == edited);
    }

    void followsPointers() {
        const CheckAddress address{"a/~1", RuleKind::AskIf, 2};
        QCOMPARE(pointerTo(address), "/tools/a~1~01/ask_if/2");
        QVERIFY(addressOf(pointerTo(address)) == address);
        for (const char* other : {"", "/hide", "/tools/t/other/0", "/tools/t/limits/x", "/other/limits/0"}) {
            QVERIFY2(!addressOf(other), other);
        }
    }

    void speaksPlainly() {
        const Policy custom = customPolicy();
        const auto words = [&](const char* pointer) {
            return describePointer(custom, pointer).value_or("nothing");
        };
        QCOMPARE(summarise(settingOf(custom, "t")), "Allow · 10 a minute · 2 rules");
        QCOMPARE(words("/tools/t/require/0"), "Allow only if command runs one of ls, git status");
        QCOMPARE(words("/tools/t/deny_if/0"), "Deny if any text in the arguments holds a secret");
        QCOMPARE(words("/tools/t/limits/0"), "At most 10 calls per minute for each client");
        QCOMPARE(words("/tools/t/limits/1"), "nothing");
        QCOMPARE(describeWindow(std::chrono::hours(48)), "2 days");
        QCOMPARE(describeWindow(std::chrono::seconds(90)), "90 seconds");
    }

    void portableExportKeepsWhatItCan() {
        const QByteArray rule = "[" + ruleText("x", "eq", "1") + "]";
        const Policy original = policyFrom(
            "{'version': 1, 'default': 'allow', 'prompts': 'deny', 'all_tools': {'ask_if': " + rule +
            "}, 'tools': {'t': {'ask_unless': " + rule + ", 'rate_limit': '1/10'}}}");
        const PortablePolicy portable = makePortable(original, {{"t"}, {"u"}});
        QCOMPARE(writePolicy(portable.policy),
                 writePolicy(policyFrom(
                     documentWith("'tools': {'t': {'require': " + rule + ", 'deny_if': " + rule +
                                  ", 'rate_limit': '1/minute'}, 'u': {'deny_if': " + rule + "}}"))));
        QCOMPARE(std::ranges::count_if(portable.changes, &PortableChange::isLoosened), 1);
        QCOMPARE(settingOf(makePortable(customPolicy()).policy, "t").state, ToolState::Deny);
    }
};

REGISTER_TEST(EditTest)

} // namespace toolsluice::test

#include "edit_test.moc"
