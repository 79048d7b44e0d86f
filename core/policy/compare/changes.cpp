#include "core/policy/compare/changes.h"

#include "core/policy/compare/parts.h"
#include "core/policy/explain/describe.h"
#include "core/policy/model/edit.h"

#include <QSet>

#include <set>

namespace toolsluice::policy {

namespace {

bool isClosed(ToolState state) {
    return state == ToolState::Deny || state == ToolState::Hide;
}

Direction looserIf(bool isLooser) {
    return isLooser ? Direction::Looser : Direction::Tighter;
}

/// Hiding every tool is one change, so each tool is compared as if that were not there.
std::vector<ToolSetting> ownSettings(const Policy& policy, const QStringList& tools) {
    std::vector<ToolSetting> settings = settingsOf(policy, tools);
    const QSet<QString> hidden(policy.hide.begin(), policy.hide.end());
    for (qsizetype index = 0; index < tools.size(); ++index) {
        if (ToolSetting& setting = settings.at(index); !hidden.contains(tools[index])) {
            setting.state = stateIfShown(policy, setting.checks);
        }
    }
    return settings;
}

QString stateWords(const ToolSetting& setting) {
    return describe(setting.state) +
           (setting.checks || setting.state == ToolState::Hide ? "" : " (by default)");
}

RuleSet stateRulesOf(RuleSet checks) {
    checks.limits.clear();
    for (const RuleKind kind : ruleKinds) {
        std::erase_if(checks.rules(kind), [kind](const Rule& rule) { return !isStateRule(kind, rule); });
    }
    return checks;
}

void dropEntry(Policy& policy, const QString& tool) {
    std::erase_if(policy.tools, [&](const ToolEntry& entry) { return entry.name == tool; });
}

/// Puts all that the policy said of the tool back.
std::function<void(Policy&)> restoringTool(const QString& tool, const ToolSetting& setting) {
    const std::optional<RuleSet> checks = setting.checks ? std::optional(*setting.checks) : std::nullopt;
    return [tool, checks, wasHidden = setting.state == ToolState::Hide](Policy& policy) {
        if (checks) {
            editChecks(policy, tool) = *checks;
        } else {
            dropEntry(policy, tool);
        }
        if (!wasHidden) {
            policy.hide.removeAll(tool);
        } else if (!policy.hide.contains(tool)) {
            policy.hide << tool;
        }
    };
}

QString withRuleWords(const QString& state, const RuleSet& checks) {
    const QStringList rules = describeChecks(checks);
    return rules.isEmpty() ? state : state + ", with “" + rules.join("”, “") + "”";
}

/// The ask rules of a tool that had none but its state, and no longer asks always. They say how far it is
/// opened, so they are no tighter change of their own.
RuleSet questionsInPlaceOfAsk(const ComparedChecks& checks) {
    RuleSet former = checks.before;
    setStateOf(former, ToolState::Allow);
    RuleSet questions;
    for (const RuleKind kind : {RuleKind::AskIf, RuleKind::AskUnless}) {
        if (!checks.asksAlways && former.rules(kind).empty()) {
            questions.rules(kind) = checks.after.rules(kind);
        }
    }
    return questions;
}

/// Empties each list of `checks` that `kinds` has rules in.
void dropRules(RuleSet& checks, const RuleSet& kinds) {
    for (const RuleKind kind : ruleKinds) {
        if (!kinds.rules(kind).empty()) {
            checks.rules(kind).clear();
        }
    }
}

class PolicyComparison {
public:
    PolicyComparison(const Policy& before, const Policy& after)
        : m_before(before), m_after(after), m_oldSharers(before), m_newSharers(after) {}

    PolicyChanges run(OtherGuardrails others) && {
        compareSwitches();
        compareExtends();
        for (const GuardrailKind kind : guardrailKinds) {
            addAbout(describe(kind), guardrailChanges(kind, m_before, m_after, others));
        }
        addAbout("Results", resultChanges(m_before, m_after));
        addAbout("Flows", flowChanges(m_before, m_after));
        addAbout("Sandbox", sandboxChanges(m_before, m_after));
        addAbout("All tools", checkChanges({std::nullopt, m_before.allTools, m_after.allTools}));
        compareTools();
        std::set<QString> tools;
        for (const Policy* policy : {&m_before, &m_after}) {
            for (const auto& roles : policy->roles) {
                tools.insert(roles.first);
            }
        }
        for (const QString& tool : tools) {
            addAbout(tool, roleChanges(tool, m_before, m_after, others));
        }
        if (m_changes.empty() && m_before != m_after) {
            add(Direction::Neutral, "Rearranged the policy, to the same effect",
                [was = m_before](Policy& policy) { policy = was; });
        }
        return std::move(m_changes);
    }

private:
    void add(Direction direction, const QString& sentence, std::function<void(Policy&)> undo) {
        m_changes.push_back({direction, std::nullopt, sentence, std::move(undo)});
    }

    void addAbout(const QString& subject, PolicyChanges changes) {
        for (PolicyChange& change : changes) {
            change.sentence.prepend(subject + ": ");
            m_changes.push_back(std::move(change));
        }
    }

    template <typename Value>
    void compareField(Value Policy::*field, Direction direction, const QString& sentence) {
        if (m_before.*field != m_after.*field) {
            add(direction, sentence, [field, was = m_before.*field](Policy& policy) { policy.*field = was; });
        }
    }

    void compareSwitches() {
        for (const auto& [subject, field] :
             {std::pair("Any other tool", &Policy::unlisted), std::pair("Resources", &Policy::resources),
              std::pair("Prompts", &Policy::prompts)}) {
            const bool allows = m_after.*field == Permission::Allow;
            compareField(field, looserIf(allows),
                         QString(subject) + (allows ? ": Deny → Allow" : ": Allow → Deny"));
        }
        if (const bool hidAll = m_before.hide.contains("*"); hidAll != m_after.hide.contains("*")) {
            add(looserIf(hidAll), hidAll ? "All tools: no longer hidden" : "All tools: hidden",
                [hidAll](Policy& policy) {
                    policy.hide.removeAll("*");
                    policy.hide << (hidAll ? QStringList{"*"} : QStringList());
                });
        }
        compareField(&Policy::description, Direction::Neutral, "Changed the description");
        compareField(&Policy::schema, Direction::Neutral, "Changed $schema");
    }

    void compareExtends() {
        for (const QString& path : textsOnlyIn(m_before.extends, m_after.extends)) {
            add(Direction::Looser, "The rules of " + path + " no longer apply",
                [path](Policy& policy) { policy.extends << path; });
        }
        for (const QString& path : textsOnlyIn(m_after.extends, m_before.extends)) {
            add(Direction::Tighter, "The rules of " + path + " now apply too",
                [path](Policy& policy) { policy.extends.removeAll(path); });
        }
    }

    PolicyChanges checkChanges(const ComparedChecks& checks) const {
        if (checks.before == checks.after) {
            return {};
        }
        PolicyChanges changes = ruleChanges(checks);
        std::ranges::move(limitChanges(checks, m_oldSharers, m_newSharers), std::back_inserter(changes));
        return changes;
    }

    void compareTools() {
        QStringList tools;
        for (const Policy* policy : {&m_after, &m_before}) {
            std::ranges::transform(policy->tools, std::back_inserter(tools), &ToolEntry::name);
            tools << policy->hide;
        }
        tools.removeDuplicates();
        tools.removeAll("*");
        const std::vector<ToolSetting> oldSettings = ownSettings(m_before, tools);
        const std::vector<ToolSetting> newSettings = ownSettings(m_after, tools);
        for (qsizetype index = 0; index < tools.size(); ++index) {
            addAbout(tools[index], toolChanges(tools[index], oldSettings.at(index), newSettings.at(index)));
        }
    }

    PolicyChanges toolChanges(const QString& tool, const ToolSetting& was, const ToolSetting& now) const {
        const RuleSet none;
        const ComparedChecks checks{tool, was.checks ? *was.checks : none, now.checks ? *now.checks : none,
                                    now.state == ToolState::Ask};
        const QString newState = stateWords(was) + " → " + stateWords(now);
        // The rules of a denied tool judge no call, so they are no change beside its state.
        if (was.state != now.state && (isClosed(was.state) || isClosed(now.state))) {
            return {{looserIf(now.state < was.state), tool,
                     withRuleWords(newState, isClosed(now.state) ? none : checks.after),
                     restoringTool(tool, was)}};
        }
        const RuleSet questions = was.state != now.state ? questionsInPlaceOfAsk(checks) : RuleSet();
        RuleSet rest = checks.after;
        dropRules(rest, questions);
        PolicyChanges changes = checkChanges({tool, checks.before, rest, checks.asksAlways});
        if (const RuleSet state = stateRulesOf(checks.before); was.state != now.state) {
            changes.insert(changes.begin(),
                           {looserIf(now.state < was.state), tool, withRuleWords(newState, questions),
                            [tool, state, questions](Policy& policy) {
                                RuleSet& entry = editChecks(policy, tool);
                                dropRules(entry, questions);
                                setStateOf(entry, ToolState::Allow);
                                appendChecks(entry, state);
                            }});
        } else if (changes.empty() && (checks.before != checks.after || !was.checks != !now.checks)) {
            const QString detail = state == stateRulesOf(checks.after) ? "changed the order of its rules"
                                   : now.state == ToolState::Hide
                                       ? "changed its state for when it is shown again"
                                       : "changed its message";
            changes.push_back(
                {Direction::Neutral, tool, stateWords(was) != stateWords(now) ? newState : detail, {}});
        }
        for (PolicyChange& change : changes) {
            change.direction = isClosed(now.state) ? Direction::Neutral : change.direction;
        }
        if (changes.size() == 1) {
            changes.front().undo = restoringTool(tool, was);
        }
        return changes;
    }

    const Policy& m_before;
    const Policy& m_after;
    TotalSharers m_oldSharers;
    TotalSharers m_newSharers;
    PolicyChanges m_changes;
};

} // namespace

QString nameOf(Direction direction) {
    constexpr std::array names{"looser", "tighter", "neutral"};
    return names.at(static_cast<std::size_t>(direction));
}

PolicyChanges changesBetween(const Policy& before, const Policy& after, OtherGuardrails others) {
    return PolicyComparison(before, after).run(others);
}

qsizetype countLooser(const PolicyChanges& changes) {
    return std::ranges::count(changes, Direction::Looser, &PolicyChange::direction);
}

PolicyChanges looserFirst(PolicyChanges changes) {
    std::ranges::stable_sort(changes, {}, &PolicyChange::direction);
    return changes;
}

} // namespace toolsluice::policy
