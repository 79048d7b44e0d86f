#pragma once

#include "core/policy/guardrails/entry_list.h"
#include "core/sandbox/confinement.h"
#include "core/sandbox/files/path_finder.h"

namespace toolsluice::sandbox {

/// The `deny` lists of `files`, or of `writes`, in all layers, as far as mounts can enforce them.
class DeniedPaths {
public:
    struct Entry {
        QString text;
        /// The named set that it comes from, if one.
        QString set;
        /// Absolute. Empty if it matches at any depth.
        QString anchor;
        /// What it matches on the disk now.
        QStringList matches;
        bool takesBack = false;
        /// No mount can stand for it, since it matches in folders without end.
        bool isUnbounded = false;
        bool hasWildcard = false;
    };

    DeniedPaths(const Confinement& confinement, policy::GuardrailKind kind, PathFinder& finder);
    DeniedPaths(const DeniedPaths&) = delete;
    DeniedPaths& operator=(const DeniedPaths&) = delete;

    const std::vector<Entry>& entries() const { return m_entries; }
    /// `path` has no links.
    bool denies(const QString& path);
    /// The same for the whole lists, by which calls are judged, and for @secret-files.
    bool deniesToCallsOrIsSecret(const QString& path);

private:
    void addList(policy::GuardrailKind kind, const QStringList& entries, PathFinder& finder);
    /// Returns whether the entry belongs in the list that is enforced.
    bool add(const QString& text, const QString& set, PathFinder& finder);
    bool anyMatches(const std::vector<policy::EntryList>& lists, const QString& path);

    effects::Environment m_environment;
    policy::Anchors m_anchors{m_environment};
    std::vector<Entry> m_entries;
    std::vector<policy::EntryList> m_lists;
    std::vector<policy::EntryList> m_wholeLists;
    /// Where denied links lead.
    QStringList m_targets;
};

} // namespace toolsluice::sandbox
