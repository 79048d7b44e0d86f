#include "core/policy/learn/guardrail_edits.h"

#include "core/base/text.h"
#include "core/effects/definition_roles.h"
#include "core/effects/values.h"
#include "core/policy/explain/decisions.h"
#include "core/policy/guardrails/guardrail_check.h"

#include <algorithm>

namespace toolsluice::policy {

namespace {

/// Only the last place counts, since `!` takes back what is before it.
void putLast(QStringList& entries, const QString& entry) {
    entries.removeAll(entry);
    entries << entry;
}

/// Lifts one objection of a guardrail to one effect.
class RoomMaker {
public:
    RoomMaker(Guardrails& guardrails, const Objection& objection, const effects::Effect& effect,
              const StoppedCall& call)
        : m_guardrails(guardrails), m_guardrail(guardrails[objection.address.kind]), m_objection(objection),
          m_effect(effect), m_call(call) {}

    Result<> run() {
        const QString doubt = m_effect.isUnclear() ? m_effect.unclear : m_objection.unclear;
        if (!doubt.isEmpty()) {
            return refusal("which cannot be checked, since " + doubt + ". No entry is made from that.");
        }
        const std::optional<Answer> list = m_objection.address.list;
        if (!m_effect.isFile()) {
            return list ? exceptName(*list) : admitName();
        }
        if (m_effect.file.isElsewhere) {
            return refusal("which is not on this computer, so an exception would hold for that name in every "
                           "folder and repository.");
        }
        if (!effects::isAnchored(path())) {
            return refusal("and it is not known from which folder the server reads that path.");
        }
        return list ? exceptPath(*list) : admitPath();
    }

private:
    const QString& path() const { return m_objection.subject; }

    tl::unexpected<Error> refusal(const QString& why) const {
        const QString subject = m_objection.subject.isEmpty() ? "" : "“" + shortened(path(), 200) + "”";
        return failure("This call " + describe({m_effect.kind, subject}) + ", " + why);
    }

    Result<> add(Answer list, const QString& entry) {
        return checkEntry(m_objection.address.kind, list, entry).map([&] {
            putLast(m_call.isForOneTool ? m_guardrail.allowedFor[m_call.tool] : m_guardrail.entries(list),
                    entry);
        });
    }

    Result<> admitName() {
        return entryAllowing(m_effect).and_then([&](QString entry) {
            // An entry of `ask` covers more words anyway.
            entry.chop(m_call.wanted == Answer::Ask && entry.endsWith(u" *") ? 2 : 0);
            return add(m_call.wanted, entry);
        });
    }

    Result<> admitPath() {
        if (holdsHome(path(), m_call.environment)) {
            return refusal("and an entry for that folder would cover all your files.");
        }
        // `ask` comes before `allow`, so a folder there would hold calls that pass today.
        const QString place = m_call.wanted == Answer::Allow ? placeOf(path(), m_call.environment) : path();
        const bool isFolder = place != path() || place == m_call.environment.project;
        return add(m_call.wanted, portableEntry(place, m_call.environment) + (isFolder ? "/" : ""));
    }

    Result<> exceptPath(Answer list) {
        const effects::Environment& environment = m_call.environment;
        if (!isPlainFile(path(), environment)) {
            return refusal("which may be a folder. An exception for it would open all that it holds.");
        }
        // With ${project}, a secret of every other project would be opened too. A team's file has no other
        // way.
        const QString portable = portableEntry(path(), environment);
        const QString fixed = entryForPath(path(), environment.home);
        const QString own = list == Answer::Deny && m_call.layer != LayerKind::Shared ? fixed : portable;
        const QString stopping = m_guardrail.entries(list).takeAt(m_objection.address.index);
        const bool isOnlyForIt = stopping == portable || stopping == fixed;
        if (!isOnlyForIt) {
            m_guardrail.entries(list).insert(m_objection.address.index, stopping);
            if (Result<> added = add(list, '!' + own); !added) {
                return added;
            }
        }
        // To read a file is no leave to change it.
        const QString opened = isOnlyForIt ? stopping : own;
        if (m_effect.kind == effects::EffectKind::Read) {
            putLast(m_guardrails[GuardrailKind::Writes].entries(list), opened);
        }
        return m_call.wanted == Answer::Ask ? add(Answer::Ask, opened) : Result<>();
    }

    /// Whether the entry stops nothing but the effect's own thing, or only turns into a question about more.
    bool mayDrop(Answer list, const QString& entry) const {
        const bool staysStopped = m_call.wanted == Answer::Ask;
        if (m_effect.command) {
            return staysStopped && effects::entryRestricting(*m_effect.command) == entry;
        }
        const Result<QString> own = entryAllowing(m_effect);
        return own && own->compare(entry, Qt::CaseInsensitive) == 0 &&
               (!m_effect.sqlKind || staysStopped || list == Answer::Ask);
    }

    Result<> exceptName(Answer list) {
        QStringList& entries = m_guardrail.entries(list);
        const QString entry = entries.at(m_objection.address.index).trimmed();
        if (!mayDrop(list, entry)) {
            return refusal(QString("which the entry “%1” %2 along with much else. Only a path can be "
                                   "excepted from an entry.")
                               .arg(shortened(entry, 80), list == Answer::Deny ? "blocks" : "asks about"));
        }
        entries.removeAt(m_objection.address.index);
        // A host in these lists covers those below it, which stay there.
        const bool hasNamesBelow =
            m_effect.kind == effects::EffectKind::Host && !entry.contains(':') && !entry.back().isDigit();
        if (hasNamesBelow) {
            entries.insert(m_objection.address.index, "*." + entry);
        }
        return m_call.wanted == Answer::Ask ? add(Answer::Ask, entry) : Result<>();
    }

    Guardrails& m_guardrails;
    Guardrail& m_guardrail;
    const Objection& m_objection;
    const effects::Effect& m_effect;
    const StoppedCall& m_call;
};

QStringList entriesAdded(const Guardrail& before, const Guardrail& after, Answer list) {
    QStringList added = after.entries(list);
    added.removeIf([&](const QString& entry) { return before.entries(list).contains(entry); });
    return added;
}

} // namespace

Result<> makeRoom(Guardrails& guardrails, const GuardrailAddress& address, const StoppedCall& call) {
    const GuardrailCheck check(address.kind, guardrails[address.kind]);
    Anchors anchors(call.environment);
    for (const effects::Effect& effect : call.effects) {
        if (!judges(address.kind, effect.kind) || effect.isRedacted) {
            continue;
        }
        for (const Objection& objection : check.objectionsTo(effect, anchors, call.tool)) {
            if (objection.address == address) {
                return RoomMaker(guardrails, objection, effect, call).run();
            }
        }
    }
    return failure("No edit was found that gives this call that result.");
}

void addRestriction(Guardrails& guardrails, Answer list, const Restriction& restriction) {
    Guardrail& guardrail = guardrails[restriction.kind];
    guardrail.entries(Answer::Ask).removeAll(restriction.entry);
    guardrail.entries(list).removeAll('!' + restriction.entry);
    putLast(guardrail.entries(list), restriction.entry);
    guardrail.entries(Answer::Allow).removeAll(restriction.entry);
}

void addMissingRoles(Policy& policy, GuardrailKind kind, const std::vector<Tool>& tools) {
    using effects::Role;
    for (const Tool& tool : tools) {
        for (const effects::RoleAssignment& each : effects::rolesToAssign(tool)) {
            const std::optional<effects::EffectKind> effect = effects::kindOfEffects(each.role);
            const bool onlyAdds = each.role != Role::Repo && each.role != Role::Cwd &&
                                  !effects::roleAtCall(tool.name, each.path, policy.rolesOf(tool.name));
            if (effect && onlyAdds && (judges(kind, *effect) || each.role == Role::Command)) {
                policy.roles[tool.name].push_back(each);
            }
        }
    }
}

QStringList sideEffectsOf(const Guardrails& before, const Guardrails& after) {
    QStringList notes;
    for (const GuardrailKind kind : guardrailKinds) {
        if (before[kind].entriesByAnswer != after[kind].entriesByAnswer) {
            notes << "A guardrail holds for every tool.";
        }
        const bool wasJudged = before[kind].isActive() ||
                               (kind == GuardrailKind::Writes && before[GuardrailKind::Files].isActive());
        if (!wasJudged && after[kind].isActive()) {
            notes << QString("What it cannot read, such as a computed word in a command, will %1.")
                         .arg(after[kind].otherwise == Answer::Deny ? "be blocked" : "ask you");
        }
        for (const Answer list : allAnswers) {
            if (entriesAdded(before[kind], after[kind], list).join('\n').contains(u"${project}")) {
                notes << "${project} is the folder in which a client starts, so this holds in each project.";
            }
        }
    }
    for (const GuardrailKind kind : {GuardrailKind::Repos, GuardrailKind::Hosts}) {
        if (!entriesAdded(before[kind], after[kind], Answer::Allow).isEmpty()) {
            notes << "Tools that change things can then reach it, too.";
        }
    }
    const GuardrailKind files = GuardrailKind::Files;
    if (!entriesAdded(before[files], after[files], Answer::Allow).isEmpty() &&
        after[GuardrailKind::Writes].otherwise == Answer::Allow) {
        notes << "Tools that may write can then change what is there, too.";
    }
    notes.removeDuplicates();
    return notes;
}

} // namespace toolsluice::policy
