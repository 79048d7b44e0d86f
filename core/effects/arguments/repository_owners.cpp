#include "core/effects/arguments/repository_owners.h"

#include "core/effects/values.h"
#include "core/json/json.h"

#include <algorithm>

namespace toolsluice::effects {

namespace {

constexpr std::size_t maxOwners = 8;
constexpr std::size_t maxOwnerLength = 256;

QString qualifierOf(const Member& member) {
    QStringList words = member.words;
    words.removeIf([](const QString& word) {
        return isAmong(word, {u"owner", u"repo", u"repos", u"repository", u"repositories", u"name"});
    });
    return words.join(' ');
}

} // namespace

RepositoryOwners::RepositoryOwners(const std::vector<Member>& members) {
    for (const Member& member : members) {
        if (member.role == Role::Repo && member.value->is_string() &&
            !member.value->get_ref<const std::string&>().empty()) {
            m_qualifiers << qualifierOf(member);
        } else if (member.role == Role::Owner && !member.value->is_null()) {
            m_owners.push_back(&member);
        }
    }
    m_areTooMany = m_owners.size() > maxOwners;
    m_owners.resize(std::min(m_owners.size(), maxOwners));
}

/// `target_owner` goes with `target_repo`. An owner without a repository of its own goes with all.
Effects RepositoryOwners::read(const Member& repository, const QString& name) const {
    const QString qualifier = qualifierOf(repository);
    const bool hasOwn =
        std::ranges::any_of(m_owners, [&](const Member* owner) { return qualifierOf(*owner) == qualifier; });
    Effects effects;
    const auto addUnclear = [&](const char* why) {
        effects.push_back({.kind = EffectKind::Repo, .text = name, .unclear = why});
    };
    for (const Member* owner : m_owners) {
        if (const QString other = qualifierOf(*owner);
            hasOwn && other != qualifier && m_qualifiers.contains(other)) {
            continue;
        }
        if (owner->value->is_string() &&
            owner->value->get_ref<const std::string&>().size() <= maxOwnerLength) {
            std::ranges::move(readRepository(owner->value->get<QString>(), name),
                              std::back_inserter(effects));
        } else {
            addUnclear("its owner is not a name");
        }
    }
    if (m_areTooMany) {
        addUnclear("it has over 8 owners");
    }
    return effects;
}

} // namespace toolsluice::effects
