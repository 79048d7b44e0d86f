#include "core/sandbox/files/denied_paths.h"

#include "core/platform/followed_path.h"
#include "core/policy/guardrails/named_sets.h"

namespace toolsluice::sandbox {

DeniedPaths::DeniedPaths(const Confinement& confinement, policy::GuardrailKind kind, PathFinder& finder)
    : m_environment{
          .home = confinement.home, .project = confinement.project, .resolvePath = platform::resolvePath} {
    for (const policy::Layer& layer : confinement.layers.all()) {
        addList(kind, layer.policy.policy().guardrails[kind].entries(policy::Answer::Deny), finder);
    }
    for (const Entry& entry : m_entries) {
        for (const QString& match : entry.takesBack ? QStringList() : entry.matches) {
            if (const QString target = platform::resolvePath(match).value_or(match);
                target != match && denies(match) && !denies(target)) {
                m_targets << target;
            }
        }
    }
}

void DeniedPaths::addList(policy::GuardrailKind kind, const QStringList& entries, PathFinder& finder) {
    QStringList enforced;
    for (const QString& text : entries) {
        const std::optional<policy::NamedSet> set = policy::findNamedSet(kind, text);
        for (const QString& member : set ? set->contents() : QStringList{text}) {
            // What a set takes back, it takes back only of its own entries.
            if (!(set && member.startsWith('!')) && add(member, set ? text : QString(), finder)) {
                enforced << member;
            }
        }
    }
    m_lists.emplace_back(kind, policy::Answer::Deny, enforced);
    m_wholeLists.emplace_back(kind, policy::Answer::Deny, entries);
}

bool DeniedPaths::add(const QString& text, const QString& set, PathFinder& finder) {
    Entry entry{.text = text, .set = set, .takesBack = text.startsWith('!')};
    const auto parsed = policy::PathEntry::parse(text.sliced(entry.takesBack ? 1 : 0).trimmed(), {});
    const auto anchor = parsed ? effects::expandPlaceholder(parsed->anchor(), m_environment) : std::nullopt;
    if (!anchor) {
        return false;
    }
    entry.anchor = anchor->isEmpty() ? QString() : effects::lexicalPath(*anchor);
    entry.hasWildcard = !parsed->steps().isEmpty();
    entry.isUnbounded = anchor->isEmpty() || parsed->steps().contains(u"**");
    entry.matches = entry.isUnbounded ? QStringList() : finder.find(entry.anchor, parsed->steps());
    m_entries.push_back(entry);
    return entry.takesBack || !entry.isUnbounded;
}

bool DeniedPaths::anyMatches(const std::vector<policy::EntryList>& lists, const QString& path) {
    const effects::Effect effect{.text = path};
    const policy::ComparedPath compared(effects::normalPath(path));
    return std::ranges::any_of(lists, [&](const policy::EntryList& list) {
        return list.find({effect, &compared, m_anchors}).match != effects::Match::No;
    });
}

bool DeniedPaths::denies(const QString& path) {
    return std::ranges::any_of(m_targets,
                               [&](const QString& target) { return effects::isWithin(path, target); }) ||
           anyMatches(m_lists, path);
}

bool DeniedPaths::deniesToCallsOrIsSecret(const QString& path) {
    static const std::vector secretFiles{
        policy::EntryList(policy::GuardrailKind::Files, policy::Answer::Deny, {"@secret-files"})};
    return anyMatches(m_wholeLists, path) || anyMatches(secretFiles, path);
}

} // namespace toolsluice::sandbox
