#include "core/policy/lint/guardrail_warnings.h"

#include "core/base/text.h"
#include "core/detect/glob.h"
#include "core/effects/call_reader.h"
#include "core/effects/commands/open_end.h"
#include "core/policy/explain/describe.h"
#include "core/policy/guardrails/entry_list.h"
#include "core/policy/guardrails/trusted_list.h"
#include "core/policy/model/names.h"

#include <QRegularExpression>

namespace toolsluice::policy {

namespace {

using effects::Role;

/// Bounds the work, which grows with the product of two lists' lengths.
constexpr qsizetype maxEntriesCompared = 100;

bool holdsPaths(GuardrailKind kind) {
    return judges(kind, effects::EffectKind::Write);
}

bool isAnchoredEntry(const QString& entry) {
    return effects::isAnchored(portableEntryOf(entry));
}

/// Something that only a list as wide as `entry` would match. Nothing for an entry with no such sample.
std::optional<effects::Effect> sampleOfEntry(GuardrailKind kind, QString entry,
                                             const effects::Environment& place) {
    constexpr std::array roles{Role::Write, Role::Write, Role::Command, Role::Sql,
                               Role::Url,   Role::Repo,  Role::Branch,  Role::Recipient};
    if (entry.startsWith('@') || entry.contains('[') || entry.contains('?') || kind == GuardrailKind::Sql ||
        (kind == GuardrailKind::Hosts && entry.contains('/'))) {
        return std::nullopt;
    }
    entry.replace("**", "zq/zq").replace('*', "zq");
    if (holdsPaths(kind)) {
        entry = detect::unescapedGlob(portableEntryOf(entry));
        // The sample is tried on a made-up system that has no drives.
        if (!effects::windowsRootOf(entry).isEmpty()) {
            return std::nullopt;
        }
        entry = isAnchoredEntry(entry) ? effects::expandPlaceholder(entry, place).value_or(entry)
                                       : "/zq/" + entry;
    }
    for (effects::Effect& effect :
         effects::readValue(roles.at(static_cast<std::size_t>(kind)), entry, place)) {
        if (judges(kind, effect.kind)) {
            return std::move(effect);
        }
    }
    return std::nullopt;
}

/// Whether `list` matches all that `entry` does, as far as one sample shows.
bool coversEntry(const EntryList& list, GuardrailKind kind, const QString& entry) {
    const effects::Environment place{.home = "/zq-home", .project = "/zq-project"};
    const std::optional<effects::Effect> sample = sampleOfEntry(kind, entry, place);
    if (!sample) {
        return false;
    }
    Anchors anchors(place);
    const ComparedPath path(sample->file.paths.value(0));
    return list.find({*sample, &path, anchors}).match == effects::Match::Yes;
}

std::optional<QString> whyTakesNothingBack(GuardrailKind kind, Answer list, const QStringList& entries,
                                           qsizetype index) {
    const QString taken = entries[index].sliced(1).trimmed();
    QStringList earlier = entries.first(index);
    earlier.removeIf([](const QString& each) { return each.startsWith('!'); });
    if (coversEntry(EntryList(kind, list, earlier), kind, taken)) {
        return std::nullopt;
    }
    if (earlier.isEmpty() ||
        coversEntry(EntryList(kind, list, entries.mid(index + 1, maxEntriesCompared)), kind, taken)) {
        return R"(A "!" takes back only entries before it in the same list, so this does nothing. Put it after them.)";
    }
    // An entry that matches at any depth, or has a wildcard, may meet any other somewhere.
    const auto isApart = [&](const QString& each) {
        return isAnchoredEntry(each) && !each.contains(':') && !each.contains('\\') && each[0] == taken[0] &&
               !detect::hasWildcard(each) && !coversEntry(EntryList(kind, list, {taken}), kind, each);
    };
    if (isAnchoredEntry(taken) && !detect::hasWildcard(taken) && std::ranges::all_of(earlier, isApart)) {
        return "No earlier entry of this list covers this path, so it takes nothing back.";
    }
    return std::nullopt;
}

std::optional<QString> whyAdmitsTooMuch(GuardrailKind kind, const QString& entry) {
    static const QRegularExpression folder(R"(\A(?:[^*?\[/]+/.*|[a-z][a-z0-9_-]*)\z)");
    if (holdsPaths(kind) && !isAnchoredEntry(entry) && entry.contains(folder)) {
        return QString(
                   R"("%1" matches at any depth, in every folder of the disk. Did you mean "${project}/%1"?)")
            .arg(shortened(entry, 80));
    }
    if (kind != GuardrailKind::Commands) {
        return std::nullopt;
    }
    if (entry == u"@dangerous") {
        return R"(This allows the dangerous commands. Did you mean to put it in "deny" or "ask"?)";
    }
    if (entry == u"*" ||
        (entry.endsWith(u" *") && effects::openEndOf(entry.chopped(2)) == effects::OpenEnd::RunsAnything)) {
        return QString(
                   R"("%1" admits anything, since the words that follow choose what runs. Name more of them.)")
            .arg(shortened(entry, 80));
    }
    return std::nullopt;
}

/// Finds what is written as another tool would want it, and here is a name that nothing is likely to have.
std::optional<QString> whyMissesItsAim(GuardrailKind kind, const QString& entry) {
    struct Habit {
        GuardrailKind kind;
        QRegularExpression spelling;
        /// With the spelling's captures.
        const char* advice;
    };
    static const std::array<Habit, 10> habits{{
        {GuardrailKind::Files, QRegularExpression(R"(\A(\w[\w.-]*)\\(\.[\w.]{3,}|\*.*)\z)"),
         R"(This backslash only makes the next character plain. Did you mean "\1/\2"?)"},
        {GuardrailKind::Files, QRegularExpression(R"(\A(secret-files|startup-files)\z)"),
         R"(Did you mean "@\1"?)"},
        {GuardrailKind::Files, QRegularExpression(R"(\A(?:\^.*|.*\\\..*|.*\$)\z)"),
         R"(Write a pattern like "*.env", not a regular expression.)"},
        {GuardrailKind::Files, QRegularExpression(R"(\A.*, ?[.*].*\z)"), "Write an entry for each."},
        {GuardrailKind::Files,
         QRegularExpression(
             R"(\A(/(?!(?:bin|boot|data|dev|etc|home|lib\d*|media|mnt|opt|private|proc|root|run|sbin|srv|sys|tmp|usr|var|[A-Z]\w*)/?\z)[\w.-]{3,}/?)\z)"),
         R"(It starts at the root of the disk. Did you mean "${project}\1"?)"},
        {GuardrailKind::Commands, QRegularExpression(R"(\A(read-only|dangerous)\z)"),
         R"(Did you mean "@\1"?)"},
        {GuardrailKind::Commands, QRegularExpression(R"(\A\^(.*)\z)"),
         R"(It is no regular expression. Did you mean "\1"?)"},
        {GuardrailKind::Commands, QRegularExpression(R"(\A((?!\S+ run ).*):\*\z)"),
         R"(Did you mean "\1 *"?)"},
        {GuardrailKind::Branches, QRegularExpression(R"(\A(?:origin|upstream)/(.*)\z)"),
         R"(A branch is named without its remote. Did you mean "\1"?)"},
        {GuardrailKind::Recipients, QRegularExpression(R"(\A@?([\w-]+(?:\.[\w-]+)+)\z)"),
         R"(For a whole domain, write "*@\1".)"},
    }};
    for (const Habit& habit : habits) {
        if (habit.kind == (holdsPaths(kind) ? GuardrailKind::Files : kind) &&
            entry.contains(habit.spelling)) {
            return QString(R"("%1" is unlikely to match what you mean. )").arg(shortened(entry, 80)) +
                   QString(entry).replace(habit.spelling, habit.advice);
        }
    }
    return std::nullopt;
}

/// Whether a call may have such an effect through an argument that has this role.
bool leadsTo(GuardrailKind kind, std::optional<Role> role) {
    const bool isNamedInCommands = kind != GuardrailKind::Sql && kind != GuardrailKind::Recipients;
    return isMadeFor(kind, role) || (role == Role::Command && isNamedInCommands) ||
           (role == Role::Repo && kind == GuardrailKind::Branches);
}

class GuardrailReview {
public:
    GuardrailReview(const Policy& policy, const std::vector<ReviewedTool>& tools)
        : m_policy(policy), m_tools(tools) {}

    std::vector<Warning> run() && {
        for (const GuardrailKind kind : guardrailKinds) {
            if (m_policy.guardrails[kind].isActive()) {
                reviewCoverage(kind);
                for (const Answer list : allAnswers) {
                    reviewList(kind, list);
                }
            }
        }
        if (m_policy.unlisted == Permission::Deny && m_policy.tools.empty() &&
            !m_policy.guardrails.isEmpty()) {
            warn(
                WarningKind::CoversNoTool, "/default",
                R"(This denies every tool, whatever the guardrails say. A policy of only guardrails needs "allow".)");
        }
        if (!m_tools.empty()) {
            reviewRoles();
        }
        return std::move(m_warnings);
    }

private:
    void warn(WarningKind kind, const QString& pointer, const std::optional<QString>& message) {
        if (message) {
            m_warnings.push_back({kind, pointer, *message});
        }
    }

    void reviewList(GuardrailKind kind, Answer list) {
        const Guardrail& guardrail = m_policy.guardrails[kind];
        const QStringList& entries = guardrail.entries(list);
        const bool isTrusted = m_policy.flows.isActive() && namesDestinations(kind);
        if (list == Answer::Allow && guardrail.otherwise == Answer::Allow && !isTrusted &&
            !entries.isEmpty()) {
            warn(
                WarningKind::IdleEntry, pointerToGuardrail({kind, list}),
                R"(This list does nothing, since anything else is allowed too. Set "otherwise" to "ask" or "deny".)");
            return;
        }
        for (qsizetype index = 0; index < entries.size(); ++index) {
            const QString& entry = entries[index];
            const QString pointer = pointerToGuardrail({kind, list, index});
            const bool isCompared = index < maxEntriesCompared && checkEntry(kind, list, entry);
            if (entry.startsWith('!')) {
                warn(WarningKind::IdleEntry, pointer,
                     isCompared ? whyTakesNothingBack(kind, list, entries, index) : std::nullopt);
                continue;
            }
            warn(WarningKind::IdleEntry, pointer, isCompared ? whyShadowed(kind, list, entry) : std::nullopt);
            warn(WarningKind::IdleEntry, pointer, isCompared ? whyMissesItsAim(kind, entry) : std::nullopt);
            warn(WarningKind::WideEntry, pointer,
                 list == Answer::Allow ? whyAdmitsTooMuch(kind, entry) : std::nullopt);
            if (kind == GuardrailKind::Repos && !entry.contains('/') && !entry.contains('*')) {
                warn(WarningKind::IdleEntry, pointer,
                     QString(R"(A repository is "owner/name". Did you mean "%1/*" or "*/%1"?)")
                         .arg(shortened(entry, 80)));
            }
        }
    }

    std::optional<QString> whyShadowed(GuardrailKind kind, Answer list, const QString& entry) {
        for (const Answer earlier : allAnswers) {
            const QStringList& entries = m_policy.guardrails[kind].entries(earlier);
            // What a "!" takes back is left for the later lists.
            const auto leavesPart = [&](const QString& each) {
                return each.startsWith('!') &&
                       (!isAnchoredEntry(each.sliced(1)) || detect::hasWildcard(each) ||
                        coversEntry(EntryList(kind, list, {entry}), kind, each.sliced(1)));
            };
            if (earlier <= list || entries.isEmpty() || entries.size() > maxEntriesCompared ||
                std::ranges::any_of(entries, leavesPart)) {
                continue;
            }
            const EntryList& compiled =
                m_lists.try_emplace({kind, earlier}, kind, earlier, entries).first->second;
            // A set has exceptions of its own, which a wildcard may be meant for.
            const bool maySlipThrough =
                holdsPaths(kind) && entry.contains('*') && !entries.filter("@").isEmpty();
            if (entries.contains(entry) || (!maySlipThrough && coversEntry(compiled, kind, entry))) {
                return QString(R"("%1" is tried first and covers %2, so this entry never applies.)")
                    .arg(nameOf(earlier), describeEntry(kind, entry));
            }
        }
        return std::nullopt;
    }

    void reviewCoverage(GuardrailKind kind) {
        QStringList missed;
        // A URL can be a `file:` one.
        const bool isOfFiles = judges(kind, effects::EffectKind::Write);
        bool coversAny = m_tools.empty() || std::ranges::any_of(m_tools, &ReviewedTool::isOpen);
        for (const ReviewedTool& tool : m_tools) {
            for (const TextArgument& text : tool.texts) {
                coversAny = coversAny || leadsTo(kind, text.meant) || leadsTo(kind, text.atCall) ||
                            (isOfFiles && text.atCall == Role::Url);
                if (tool.isCallable && text.meant && leadsTo(kind, text.meant) &&
                    !leadsTo(kind, text.atCall)) {
                    missed << QString(R"("%1" of %2 as "%3")")
                                  .arg(formatPath({text.path}), tool.name, nameOf(*text.meant));
                }
            }
        }
        const QString pointer = "/guardrails/" + nameOf(kind);
        if (!missed.isEmpty()) {
            warn(WarningKind::MissingRole, pointer,
                 "This misses arguments whose names do not show what they hold. Give them roles: " +
                     someNames(missed) + '.');
        } else if (!coversAny) {
            warn(WarningKind::CoversNoTool, pointer,
                 "No tool of this server has an argument that this judges. If one should, give it a role.");
        }
    }

    void reviewRoles() {
        QHash<QString, const ReviewedTool*> byName;
        for (const ReviewedTool& tool : m_tools) {
            byName.insert(tool.name, &tool);
        }
        for (const auto& [name, roles] : m_policy.roles) {
            const ReviewedTool* tool = byName.value(name);
            if (tool == nullptr) {
                warn(WarningKind::UnknownName, "/roles/" + pointerSegment(name),
                     QString(R"(The server has no tool "%1", so its roles do nothing.)").arg(name));
                continue;
            }
            for (const effects::RoleAssignment& role : roles) {
                if (!tool->isOpen && !tool->schema.isCut && !hasArgumentFor(*tool, role)) {
                    warn(WarningKind::UnknownName, pointerToRole(name, role),
                         QString(R"(%1 has no argument "%2", so this role does nothing.)")
                             .arg(name, role.path.join('.')));
                }
            }
        }
    }

    /// Inside an object whose members are not listed, there may be any.
    static bool hasArgumentFor(const ReviewedTool& tool, const effects::RoleAssignment& role) {
        const std::vector<Argument>& all = tool.schema.arguments;
        for (std::size_t at = 0; at < all.size(); ++at) {
            const bool isFree = (all[at].types.empty() || all[at].accepts(ValueType::Object)) &&
                                (at + 1 == all.size() || all[at + 1].path.size() <= all[at].path.size());
            if (effects::findAssignment({role}, all[at].path) != nullptr ||
                (isFree &&
                 effects::findAssignment({{all[at].path + QStringList{"**"}}}, role.path) != nullptr)) {
                return true;
            }
        }
        return false;
    }

    const Policy& m_policy;
    const std::vector<ReviewedTool>& m_tools;
    std::map<std::pair<GuardrailKind, Answer>, EntryList> m_lists;
    std::vector<Warning> m_warnings;
};

} // namespace

std::vector<Warning> findGuardrailWarnings(const Policy& policy, const std::vector<ReviewedTool>& tools) {
    return GuardrailReview(policy, tools).run();
}

} // namespace toolsluice::policy
