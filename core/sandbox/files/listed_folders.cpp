#include "core/sandbox/files/listed_folders.h"

#include "core/policy/guardrails/sandbox_entries.h"

#include <QFileInfo>

namespace toolsluice::sandbox {

namespace {

ListedFolders::Entry findListed(const QString& text, Access access, const Confinement& confinement) {
    using enum ListedFolders::Entry::State;
    const Result<QString> named = policy::parseSandboxFolder(text);
    const auto path = effects::expandPlaceholder(named.value_or(QString()),
                                                 {.home = confinement.home, .project = confinement.project});
    if (!path) {
        return {text, access, NoProject};
    }
    const auto place = path->startsWith('/') ? platform::followPath(*path) : std::nullopt;
    return {text, access, place && QFileInfo::exists(place->path) ? Found : Missing,
            place.value_or(platform::FollowedPath())};
}

} // namespace

ListedFolders::ListedFolders(const Confinement& confinement) {
    for (const policy::Layer& layer : confinement.layers.all()) {
        const auto& rules = layer.policy.policy().sandbox;
        if (!rules) {
            continue;
        }
        std::vector<Entry>& entries = m_layers.emplace_back();
        for (const QString& text : rules->read) {
            entries.push_back(findListed(text, Access::Read, confinement));
        }
        for (const QString& text : rules->write) {
            entries.push_back(findListed(text, Access::Write, confinement));
            m_untrustedFolders << entries.back().place.path;
        }
    }
    if (!confinement.project.isEmpty()) {
        m_untrustedFolders << QFileInfo(confinement.project).canonicalFilePath();
    }
    m_untrustedFolders.removeAll(QString());
    for (std::vector<Entry>& entries : m_layers) {
        for (Entry& entry : entries) {
            entry.state = passesUntrustedLink(entry.place) ? Entry::State::BehindLink : entry.state;
        }
    }
}

std::vector<ListedFolders::Entry> ListedFolders::entries() const {
    std::vector<Entry> all;
    for (const std::vector<Entry>& ofLayer : m_layers) {
        all.insert(all.end(), ofLayer.begin(), ofLayer.end());
    }
    return all;
}

Access ListedFolders::accessTo(const QString& path) const {
    Access least = m_layers.empty() ? Access::None : Access::Write;
    for (const std::vector<Entry>& entries : m_layers) {
        Access most = Access::None;
        for (const Entry& entry : entries) {
            if (entry.state == Entry::State::Found && effects::isWithin(path, entry.place.path)) {
                most = std::max(most, entry.access);
            }
        }
        least = std::min(least, most);
    }
    return least;
}

bool ListedFolders::passesUntrustedLink(const platform::FollowedPath& place) const {
    return std::ranges::any_of(place.links, [this](const platform::SymbolicLink& link) {
        return std::ranges::any_of(
            m_untrustedFolders, [&](const QString& folder) { return effects::isWithin(link.path, folder); });
    });
}

} // namespace toolsluice::sandbox
