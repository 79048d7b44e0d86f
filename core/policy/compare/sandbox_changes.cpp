// Orders the edits of the sandbox.

#include "core/policy/compare/parts.h"
#include "core/policy/explain/describe.h"

namespace toolsluice::policy {

namespace {

class SandboxComparison {
public:
    SandboxComparison(const SandboxRules& before, const SandboxRules& after)
        : m_before(std::make_shared<const SandboxRules>(before)), m_after(after) {}

    PolicyChanges run() && {
        compareList(&SandboxRules::read, "read");
        compareList(&SandboxRules::write, "change");
        if (m_before->reachesAllHosts == m_after.reachesAllHosts) {
            compareList(&SandboxRules::hosts, "reach");
        } else {
            add(m_after.reachesAllHosts ? Direction::Looser : Direction::Tighter,
                "may reach " + describeHosts(m_after) + ", in place of " + describeHosts(*m_before),
                [](SandboxRules& now, const SandboxRules& was) {
                    now.hosts = was.hosts;
                    now.reachesAllHosts = was.reachesAllHosts;
                });
        }
        return std::move(m_changes);
    }

private:
    void add(Direction direction, const QString& sentence,
             const std::function<void(SandboxRules& now, const SandboxRules& was)>& undo) {
        m_changes.push_back({direction, std::nullopt, sentence, [undo, was = m_before](Policy& policy) {
                                 if (policy.sandbox) {
                                     undo(*policy.sandbox, *was);
                                 }
                             }});
    }

    void compareList(QStringList SandboxRules::*list, const QString& verb) {
        for (const QString& entry : textsOnlyIn((*m_before).*list, m_after.*list)) {
            add(Direction::Tighter, QString("may no longer %1 “%2”").arg(verb, entry),
                [list, entry](SandboxRules& now, const SandboxRules& was) {
                    putBack(now.*list, was.*list, entry);
                });
        }
        for (const QString& entry : textsOnlyIn(m_after.*list, (*m_before).*list)) {
            add(Direction::Looser, QString("may %1 “%2”").arg(verb, entry),
                [list, entry](SandboxRules& now, const SandboxRules&) { (now.*list).removeAll(entry); });
        }
    }

    std::shared_ptr<const SandboxRules> m_before;
    const SandboxRules& m_after;
    PolicyChanges m_changes;
};

} // namespace

PolicyChanges sandboxChanges(const Policy& before, const Policy& after) {
    if (before.sandbox && after.sandbox) {
        return SandboxComparison(*before.sandbox, *after.sandbox).run();
    }
    const auto undo = [was = before.sandbox](Policy& policy) { policy.sandbox = was; };
    if (after.sandbox) {
        return {{Direction::Tighter, std::nullopt, "Off → On. " + describe(*after.sandbox), undo}};
    }
    if (before.sandbox) {
        return {{Direction::Looser, std::nullopt, "On → Off. The server runs with all of your rights", undo}};
    }
    return {};
}

} // namespace toolsluice::policy
