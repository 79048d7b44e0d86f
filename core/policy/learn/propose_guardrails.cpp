#include "core/policy/learn/propose_guardrails.h"

#include "core/base/text.h"
#include "core/json/json.h"
#include "core/policy/guardrails/guardrail_check.h"
#include "core/policy/learn/entries.h"

#include <algorithm>

namespace toolsluice::policy {

namespace {

constexpr qsizetype maxProposedEntries = 100;

/// "/files/0/path" is files, * and path.
QStringList pathOfPointer(const QString& pointer) {
    QStringList path;
    for (const QString& segment : pointer.split('/').mid(1)) {
        const bool isIndex =
            !segment.isEmpty() && std::ranges::all_of(segment, [](QChar each) { return each.isDigit(); });
        path << (isIndex ? "*" : keyOfSegment(segment));
    }
    return path;
}

/// Gathers the `allow` list of one guardrail.
class AllowListBuilder {
public:
    /// `kept` has only `deny` and `ask` entries.
    AllowListBuilder(GuardrailKind kind, const Guardrail& kept)
        : m_kind(kind), m_guardrail(kept), m_kept(kind, kept) {}

    void add(const CallLine& call, const effects::Effect& effect, const effects::Environment& environment) {
        if (!judges(m_kind, effect.kind) || effect.isPossible || m_problem) {
            return;
        }
        if (effect.isRedacted) {
            m_problem = "an argument was masked or cut in the log";
        } else if (effect.isUnclear() && !m_guardrail.isActive()) {
            m_problem = "a call cannot be checked: " + effect.unclear;
        } else if (effect.file.isElsewhere) {
            m_hasQuestion = m_hasQuestion || effect.isUnclear();
        } else {
            m_arguments.insert({call.tool, pathOfPointer(effect.argument), m_kind});
            admit(effect, environment);
        }
    }

    /// `former` is what the guardrail did with all that it did not list.
    void finish(Answer former, ProposedGuardrails& proposed) {
        if (former == Answer::Deny) {
            proposed.confined.merge(m_arguments);
            return;
        }
        QStringList& entries = m_guardrail.entries(Answer::Allow);
        entries = m_entries;
        entries.removeIf([this](const QString& entry) { return isInsideAnother(entry); });
        if (entries.size() > maxProposedEntries) {
            m_problem = "the calls need over 100 entries";
        }
        if (m_problem) {
            proposed.notes
                << QString("The guardrail “%1” is left as it is, since %2.").arg(nameOf(m_kind), *m_problem);
        }
        if (m_problem || m_arguments.empty()) {
            return;
        }
        m_guardrail.otherwise = m_hasQuestion || former == Answer::Ask ? Answer::Ask : Answer::Deny;
        proposed.confined.merge(m_arguments);
        proposed.notes << m_notes;
        proposed.guardrails[m_kind] = m_guardrail;
    }

private:
    void admit(const effects::Effect& effect, const effects::Environment& environment) {
        Anchors anchors(environment);
        const std::vector<Objection> questions = m_kept.objectionsTo(effect, anchors);
        // What is unclear asks today, and `otherwise: deny` would block it.
        m_hasQuestion =
            m_hasQuestion || effect.isUnclear() ||
            std::ranges::any_of(questions, [](const Objection& each) { return !each.unclear.isEmpty(); });
        if (effect.isFile() && !effect.isUnclear()) {
            for (const QString& path : effect.file.paths) {
                if (std::ranges::find(questions, path, &Objection::subject) == questions.end()) {
                    admitPath(path, environment);
                }
            }
        } else if (questions.empty()) {
            admitName(effect);
        }
    }

    void admitName(const effects::Effect& effect) {
        static const auto readOnly = effects::CommandEntry::parse("@read-only").value();
        if (effect.command && effects::isPlainWrapper(*effect.command)) {
            return;
        }
        const Result<QString> entry = effect.command && readOnly.admits(*effect.command)
                                          ? QString("@read-only")
                                      : effect.sqlKind ? nameOf(*effect.sqlKind)
                                                       : entryAllowing(effect);
        if (entry) {
            addEntry(*entry);
        } else {
            m_problem = "no entry can allow “" + shortened(effect.text, 80) + "”";
        }
    }

    void admitPath(const QString& path, const effects::Environment& environment) {
        if (!effects::isAnchored(path)) {
            m_problem = "it is not known from which folder the server reads “" + shortened(path, 80) + "”";
            return;
        }
        const bool isInProject = portableEntry(path, environment).startsWith(u"${project}");
        const QString place = isInProject ? QString() : placeOf(path, environment);
        const QString entry =
            isInProject ? "${project}/" : portableEntry(place, environment) + (place != path ? "/" : "");
        if (m_seen.contains(entry)) {
            return;
        }
        if (!checkEntry(m_kind, Answer::Allow, entry)) {
            m_problem = "no entry can allow “" + shortened(path, 80) + "”";
        } else if (holdsHome(path, environment)) {
            m_notes << QString("The guardrail “%1” allows all of %2, since a call named that folder.")
                           .arg(nameOf(m_kind), entry);
        }
        addEntry(entry);
    }

    void addEntry(const QString& entry) {
        if (!m_seen.contains(entry)) {
            m_seen.insert(entry);
            m_entries << entry;
        }
    }

    bool isInsideAnother(const QString& entry) const {
        if (!judges(m_kind, effects::EffectKind::Write)) {
            return false;
        }
        for (qsizetype slash = entry.indexOf('/'); slash >= 0; slash = entry.indexOf('/', slash + 1)) {
            const bool isOwnEnd = slash + 1 == entry.size();
            if (m_seen.contains(entry.first(slash)) ||
                (!isOwnEnd && m_seen.contains(entry.first(slash + 1)))) {
                return true;
            }
        }
        return false;
    }

    GuardrailKind m_kind;
    Guardrail m_guardrail;
    GuardrailCheck m_kept;
    QStringList m_entries;
    QSet<QString> m_seen;
    decltype(ProposedGuardrails::confined) m_arguments;
    QStringList m_notes;
    /// Why the guardrail cannot admit every call.
    std::optional<QString> m_problem;
    bool m_hasQuestion = false;
};

Guardrails withOnlyRestrictions(Guardrails guardrails) {
    for (Guardrail& guardrail : guardrails.byKind) {
        guardrail.entries(Answer::Allow).clear();
        guardrail.allowedFor.clear();
        guardrail.otherwise = Answer::Allow;
    }
    return guardrails;
}

} // namespace

bool ProposedGuardrails::confines(const QString& tool, const KeyArgument& argument) const {
    const std::map<Meaning, GuardrailKind> kinds{{Meaning::Folder, GuardrailKind::Files},
                                                 {Meaning::Host, GuardrailKind::Hosts},
                                                 {Meaning::Command, GuardrailKind::Commands}};
    if (argument.meaning == Meaning::CommandPart) {
        return guardrails[GuardrailKind::Commands].otherwise != Answer::Allow;
    }
    const auto kind = kinds.find(argument.meaning);
    return kind != kinds.end() && confined.contains({tool, argument.path.segments, kind->second});
}

ProposedGuardrails proposeGuardrails(const Policy& current, const std::vector<CallLine>& calls) {
    const Guardrails kept = withOnlyRestrictions(current.guardrails);
    std::map<GuardrailKind, AllowListBuilder> builders;
    for (const GuardrailKind kind : guardrailKinds) {
        // The next branch or recipient is seldom one that was seen, so those are listed only if they are
        // today.
        const bool recurs = kind != GuardrailKind::Branches && kind != GuardrailKind::Recipients;
        if (recurs || current.guardrails[kind].otherwise != Answer::Allow) {
            builders.try_emplace(kind, kind, kept[kind]);
        }
    }
    for (const CallLine& call : calls) {
        const effects::Environment environment = environmentOf(call);
        const effects::Effects effects = effectsOf(call, current.rolesOf(call.tool));
        for (const effects::Effect& effect : effects) {
            for (auto& [kind, builder] : builders) {
                builder.add(call, effect, environment);
            }
        }
    }
    ProposedGuardrails proposed{current.guardrails};
    for (auto& [kind, builder] : builders) {
        builder.finish(current.guardrails[kind].otherwise, proposed);
    }
    return proposed;
}

} // namespace toolsluice::policy
