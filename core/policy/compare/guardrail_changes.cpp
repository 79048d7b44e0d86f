// Orders the edits of guardrails and roles.

#include "core/policy/compare/parts.h"
#include "core/policy/explain/describe.h"
#include "core/policy/guardrails/trusted_list.h"

#include <QSet>

#include <set>

namespace toolsluice::policy {

namespace {

bool isException(const QString& entry) {
    return entry.startsWith('!');
}

bool trustsAllowList(const Policy& policy, GuardrailKind kind, OtherGuardrails others) {
    return namesDestinations(kind) && (policy.flows.isActive() || others == OtherGuardrails::WithFlows);
}

class GuardrailComparison {
public:
    GuardrailComparison(GuardrailKind kind, const Policy& before, const Policy& after, OtherGuardrails others)
        : m_kind(kind), m_before(before.guardrails[kind]), m_after(after.guardrails[kind]),
          m_wasTrusted(trustsAllowList(before, kind, others)),
          m_isTrusted(trustsAllowList(after, kind, others)),
          m_former(std::make_shared<const Guardrail>(m_before)) {}

    PolicyChanges run() && {
        for (const Answer list : allAnswers) {
            for (const QString& entry : textsOnlyIn(m_after.entries(list), m_before.entries(list))) {
                m_addedTo.insert(entry, m_addedTo.value(entry, list));
            }
        }
        for (const Answer list : allAnswers) {
            compareOrder(list);
            compareRemovals(list);
        }
        for (const Answer list : allAnswers) {
            compareAdditions(list);
        }
        compareToolEntries();
        if (m_before.otherwise != m_after.otherwise) {
            add(m_after.otherwise > m_before.otherwise ? Direction::Tighter : Direction::Looser,
                "anything else: " + describe(m_before.otherwise) + " → " + describe(m_after.otherwise),
                [](Guardrail& now, const Guardrail& was) { now.otherwise = was.otherwise; });
        }
        noteUnclearEffects();
        if (m_before.onDeny != m_after.onDeny) {
            add(Direction::Neutral, "changed the message",
                [](Guardrail& now, const Guardrail& was) { now.onDeny = was.onDeny; });
        }
        return std::move(m_changes);
    }

private:
    using Undo = std::function<void(Guardrail& now, const Guardrail& was)>;

    void add(Direction direction, const QString& sentence, const Undo& undo) {
        m_changes.push_back(
            {direction, std::nullopt, sentence,
             [undo, kind = m_kind, was = m_former](Policy& policy) { undo(policy.guardrails[kind], *was); }});
    }

    /// Of a list that matches more, or less, than it did.
    Direction directionOf(Answer list, bool grows) const {
        if (list == Answer::Allow) {
            // The list counts only while `otherwise` or flows stop the rest.
            if ((grows ? m_before : m_after).otherwise == Answer::Allow &&
                !(grows ? m_wasTrusted : m_isTrusted)) {
                return Direction::Neutral;
            }
            return grows ? Direction::Looser : Direction::Tighter;
        }
        // `ask` comes before `otherwise`, and so opens what that denied.
        const bool opensDenied = list == Answer::Ask && m_before.otherwise == Answer::Deny;
        return grows && !opensDenied ? Direction::Tighter : Direction::Looser;
    }

    /// Says why a new entry is looser, since the guardrail alone may not show it.
    QString noteOnTrust(Answer list) const {
        return list == Answer::Allow && m_wasTrusted && m_isTrusted ? ", even after untrusted content" : "";
    }

    Direction directionOfMove(const QString& entry, Answer from, Answer to) const {
        if (from == Answer::Ask && to == Answer::Deny && !isException(entry)) {
            const QStringList& denied = m_after.entries(to);
            const bool mayBeExcepted = std::ranges::any_of(denied.mid(denied.indexOf(entry)), isException);
            return mayBeExcepted ? Direction::Looser : Direction::Tighter;
        }
        // The other kinds match more in `ask` than in `allow`: any letter case, more words, or hosts below.
        const bool matchesAlike = m_kind != GuardrailKind::Commands && m_kind != GuardrailKind::Hosts &&
                                  !judges(m_kind, effects::EffectKind::Write);
        if (from == Answer::Allow && to == Answer::Ask && matchesAlike) {
            return Direction::Tighter;
        }
        return std::min(directionOf(from, isException(entry)), directionOf(to, !isException(entry)));
    }

    /// The order decides what a "!" takes back.
    void compareOrder(Answer list) {
        const auto kept = [list](const Guardrail& one, const Guardrail& other) {
            const QSet<QString> others(other.entries(list).begin(), other.entries(list).end());
            QStringList entries = one.entries(list);
            entries.removeIf([&](const QString& entry) { return !others.contains(entry); });
            return entries;
        };
        const QStringList was = kept(m_before, m_after);
        if (was != kept(m_after, m_before)) {
            const bool matters =
                std::ranges::any_of(m_before.entries(list) + m_after.entries(list), isException);
            add(matters ? Direction::Looser : Direction::Neutral,
                "changed the order of the entries in " + describe(list),
                [list, was](Guardrail& now, const Guardrail&) {
                    now.entries(list) = was + textsOnlyIn(now.entries(list), was);
                });
        }
    }

    void compareRemovals(Answer list) {
        for (const QString& entry : textsOnlyIn(m_before.entries(list), m_after.entries(list))) {
            const QString name = describeEntry(m_kind, entry);
            const auto moved = m_addedTo.constFind(entry);
            if (moved == m_addedTo.cend() || m_moved.contains(entry)) {
                add(directionOf(list, isException(entry)), "removed " + name + " from " + describe(list),
                    [list, entry](Guardrail& now, const Guardrail& was) {
                        putBack(now.entries(list), was.entries(list), entry);
                    });
                continue;
            }
            m_moved.insert(entry);
            add(directionOfMove(entry, list, *moved),
                "moved " + name + " from " + describe(list) + " to " + describe(*moved),
                [list, entry, to = *moved](Guardrail& now, const Guardrail& was) {
                    now.entries(to).removeAll(entry);
                    putBack(now.entries(list), was.entries(list), entry);
                });
        }
    }

    void compareAdditions(Answer list) {
        for (const QString& entry : textsOnlyIn(m_after.entries(list), m_before.entries(list))) {
            if (!m_moved.contains(entry) || m_addedTo.value(entry) != list) {
                add(directionOf(list, !isException(entry)),
                    "added " + describeEntry(m_kind, entry) + " to " + describe(list) + noteOnTrust(list),
                    [list, entry](Guardrail& now, const Guardrail&) { now.entries(list).removeAll(entry); });
            }
        }
    }

    void compareToolEntries() {
        for (const auto& [tool, entries] : m_before.allowedFor) {
            for (const QString& entry : textsOnlyIn(entries, m_after.entriesFor(tool))) {
                add(directionOf(Answer::Allow, false),
                    "no longer allows " + describeEntry(m_kind, entry) + " for " + tool,
                    [name = tool, entry](Guardrail& now, const Guardrail& was) {
                        putBack(now.allowedFor[name], was.entriesFor(name), entry);
                    });
            }
        }
        for (const auto& [tool, entries] : m_after.allowedFor) {
            for (const QString& entry : textsOnlyIn(entries, m_before.entriesFor(tool))) {
                add(directionOf(Answer::Allow, true),
                    "allows " + describeEntry(m_kind, entry) + " for " + tool + " alone" +
                        noteOnTrust(Answer::Allow),
                    [name = tool, entry](Guardrail& now, const Guardrail&) {
                        now.stopAllowingFor(name, entry);
                    });
            }
        }
    }

    /// Only a guardrail that says something asks about what it cannot read.
    void noteUnclearEffects() {
        const Direction direction = m_after.isActive() ? Direction::Tighter : Direction::Looser;
        if (m_before.isActive() != m_after.isActive() &&
            std::ranges::count(m_changes, direction, &PolicyChange::direction) == 0) {
            const bool trustsMore = m_wasTrusted && m_changes.front().direction == Direction::Looser;
            m_changes.front().direction = trustsMore ? Direction::Looser : direction;
            m_changes.front().sentence +=
                m_after.isActive() ? ", so what is unclear now asks" : ", so what is unclear no longer asks";
        }
    }

    GuardrailKind m_kind;
    const Guardrail& m_before;
    const Guardrail& m_after;
    /// Whether flows trust what the guardrail allows, before and after.
    bool m_wasTrusted;
    bool m_isTrusted;
    /// The copy that the undo steps share.
    std::shared_ptr<const Guardrail> m_former;
    /// The first list that each new entry is in.
    QHash<QString, Answer> m_addedTo;
    QSet<QString> m_moved;
    PolicyChanges m_changes;
};

/// Without a role, an argument is still read by what it holds, or by the argument around it. Only the latter
/// makes it SQL.
bool mayJudgeWithoutRole(const Policy& policy, const QStringList& path) {
    return !policy.extends.isEmpty() || policy.flows.isActive() ||
           std::ranges::any_of(guardrailKinds, [&](GuardrailKind kind) {
               return policy.guardrails[kind].isActive() && (kind != GuardrailKind::Sql || path.size() > 1);
           });
}

/// The other roles also change how the arguments beside them are read.
bool onlyAddsEffects(effects::Role role) {
    using effects::Role;
    return role == Role::Read || role == Role::Write || role == Role::Sql || role == Role::Url ||
           role == Role::Recipient || role == Role::Patch || role == Role::Links;
}

std::optional<effects::Role> assignedRole(const effects::ToolRoles& roles, const QStringList& path) {
    const effects::RoleAssignment* found = effects::findAssignment(roles, path);
    return found != nullptr ? std::optional(found->role) : std::nullopt;
}

void restoreRole(Policy& policy, const QString& tool, const QStringList& path,
                 const effects::ToolRoles& former) {
    effects::ToolRoles& roles = policy.roles[tool];
    const effects::ToolRoles present = roles;
    std::erase_if(roles, [&](const effects::RoleAssignment& each) { return each.path == path; });
    if (const auto was = std::ranges::find(former, path, &effects::RoleAssignment::path);
        was != former.end()) {
        roles.insert(roles.begin() + std::min(was - former.begin(), std::ssize(roles)), *was);
    }
    // Then it is another assignment that covers the path.
    if (roles == present) {
        roles = former;
    }
    if (roles.empty()) {
        policy.roles.erase(tool);
    }
}

} // namespace

void putBack(QStringList& entries, const QStringList& former, const QString& entry) {
    entries.insert(std::min(former.indexOf(entry), entries.size()), entry);
}

QStringList textsOnlyIn(QStringList from, const QStringList& other) {
    const QSet<QString> others(other.begin(), other.end());
    from.removeIf([&](const QString& text) { return others.contains(text); });
    from.removeDuplicates();
    return from;
}

PolicyChanges guardrailChanges(GuardrailKind kind, const Policy& before, const Policy& after,
                               OtherGuardrails others) {
    return before.guardrails[kind] == after.guardrails[kind]
               ? PolicyChanges()
               : GuardrailComparison(kind, before, after, others).run();
}

PolicyChanges roleChanges(const QString& tool, const Policy& before, const Policy& after,
                          OtherGuardrails others) {
    const effects::ToolRoles& was = before.rolesOf(tool);
    const effects::ToolRoles& now = after.rolesOf(tool);
    if (was == now) {
        return {};
    }
    const auto former = std::make_shared<const effects::ToolRoles>(was);
    // Each role is looked up among all the others.
    constexpr std::size_t maxOrderedRoles = 64;
    if (std::max(was.size(), now.size()) > maxOrderedRoles) {
        return {{Direction::Looser, tool, "changed the roles of its arguments",
                 [tool, former](Policy& policy) { restoreRole(policy, tool, {}, *former); }}};
    }
    std::set<QStringList> paths;
    for (const effects::ToolRoles* roles : {&was, &now}) {
        std::ranges::transform(*roles, std::inserter(paths, paths.end()), &effects::RoleAssignment::path);
    }
    PolicyChanges changes;
    for (const QStringList& path : paths) {
        const std::optional<effects::Role> role = assignedRole(now, path);
        if (role == assignedRole(was, path)) {
            continue;
        }
        const bool losesNothing = others == OtherGuardrails::None && !mayJudgeWithoutRole(before, path);
        const bool isFirstRole = !path.contains("**") && !effects::roleAtCall(tool, path, was);
        const bool onlyAdds = role && isFirstRole && onlyAddsEffects(*role);
        QString sentence = path.join('.') + (role ? " is now read as " + describe(*role)
                                                  : " is read by its name again, not as " +
                                                        describe(assignedRole(was, path).value()));
        if (onlyAdds && !losesNothing) {
            sentence += ", and as nothing else";
        }
        changes.push_back(
            {onlyAdds && losesNothing ? Direction::Tighter : Direction::Looser, tool, sentence,
             [tool, path, former](Policy& policy) { restoreRole(policy, tool, path, *former); }});
    }
    return changes;
}

} // namespace toolsluice::policy
