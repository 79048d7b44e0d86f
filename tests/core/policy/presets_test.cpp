#include "core/policy/format/writer.h"
#include "core/policy/model/edit.h"
#include "core/policy/presets/guide.h"
#include "core/policy/presets/merge.h"
#include "core/policy/presets/recommend.h"
#include "tests/support/rate_of.h"
#include "tests/support/registry.h"

namespace toolsluice::test {

using namespace policy;
using namespace risk;

class PresetsTest : public QObject {
    Q_OBJECT

    static std::vector<BadgedTool> oneOfEach() {
        std::vector<BadgedTool> tools;
        tools.reserve(categories.size());
        for (const Category category : categories) {
            tools.push_back({nameOf(category), category});
        }
        return tools;
    }

    /// Each category's state, or its calls per minute.
    static QString outlineOf(const policy::Policy& made) {
        const QStringList states{"allow", "ask", "deny", "hide", "custom"};
        QStringList outline;
        for (const BadgedTool& tool : oneOfEach()) {
            const auto rate = rateOf(made, tool.name);
            outline.append(rate ? QString::number(rate->max)
                                : states[static_cast<int>(policy::settingOf(made, tool.name).state)]);
        }
        return outline.join(' ');
    }

    static policy::RuleSet noSecrets() { return containingChecks(AttackPattern::DataExfiltration, {}); }

private slots:
    void eachPresetTreatsEachCategory() {
        QCOMPARE(outlineOf(recommendedPolicy(oneOfEach())), "allow 30 10 ask ask 60");
        QCOMPARE(outlineOf(presetPolicy(Preset::Strict, oneOfEach())), "allow 30 10 hide deny 60");
        QCOMPARE(outlineOf(presetPolicy(Preset::ReadOnly, oneOfEach())), "allow deny deny deny deny deny");
        QCOMPARE(outlineOf(presetPolicy(Preset::AskBeforeChanges, oneOfEach())), "allow ask ask ask ask ask");
        QCOMPARE(outlineOf(onlyThisToolPolicy({"Execute", Category::Execute})),
                 "deny deny 10 deny deny deny");
        QVERIFY(!policy::usesExtensions(presetPolicy(Preset::Strict, oneOfEach())));
    }

    void presetsAreFoundByNameOrTitle() {
        for (const Preset preset : presets) {
            QVERIFY(parsePreset(nameOf(preset)) == preset && parsePreset(titleOf(preset)) == preset);
        }
    }

    void aNameListedTwiceGetsItsRiskierEntry() {
        const policy::Policy made = recommendedPolicy({{"x", Category::Read},
                                                       {"x", Category::Financial},
                                                       {"x", Category::Write},
                                                       {"*", Category::Read}});
        QCOMPARE(made.tools, std::vector{recommendedEntry({"x", Category::Financial})});
    }

    void mergingKeepsCustomRulesAndReplacesStates() {
        policy::Policy current = presetPolicy(Preset::AskBeforeChanges, oneOfEach());
        policy::editChecks(current, "Write") = noSecrets();
        policy::setRate(current, {"Write"}, policy::Rate{.max = 500});
        current.allTools = noSecrets();
        const policy::Policy preset = recommendedPolicy(oneOfEach());

        policy::Policy merged = mergePreset(current, preset, CustomRules::Keep);
        QCOMPARE(outlineOf(merged), outlineOf(preset));
        QCOMPARE(policy::editChecks(merged, "Write").rulesByKind, noSecrets().rulesByKind);
        QCOMPARE(merged.allTools, noSecrets());
        QCOMPARE(mergePreset(merged, preset, CustomRules::Keep), merged);
        QCOMPARE(mergePreset(current, preset, CustomRules::Drop), preset);
    }

    void containingAPatternNeverAdmitsATool() {
        const BadgedTool tool{"x", Category::Execute};
        for (const AttackPattern pattern : attackPatterns) {
            policy::Policy closed;
            contain(closed, pattern, tool);
            QCOMPARE(policy::settingOf(closed, "x").state, pattern == AttackPattern::ToolPoisoning
                                                               ? policy::ToolState::Hide
                                                               : policy::ToolState::Deny);
            policy::Policy open{.unlisted = policy::Permission::Allow};
            QVERIFY(!isContained(pattern, tool, policy::settingOf(open, "x")));
            contain(open, pattern, tool);
            QVERIFY(isContained(pattern, tool, policy::settingOf(open, "x")));
        }
    }

    void keptRulesNeverAdmitAToolThatThePresetDenies() {
        policy::Policy current;
        policy::editChecks(current, "Write") = noSecrets();
        policy::Policy merged =
            mergePreset(current, onlyThisToolPolicy({"Read", Category::Read}), CustomRules::Keep);
        const std::optional<QString> tool = "Write";
        const auto& denials = policy::editChecks(merged, tool).rules(policy::RuleKind::DenyIf);
        QCOMPARE(denials.size(), 2U);
        QVERIFY(denials.front().conditions.empty());
    }
};

REGISTER_TEST(PresetsTest)

} // namespace toolsluice::test

#include "presets_test.moc"
