#pragma once

#include "core/base/result.h"
#include "core/detect/glob.h"
#include "core/effects/effect.h"
#include "core/effects/environment.h"

#include <QHash>

namespace toolsluice::policy {

/// One of an effect's paths, in the forms that entries compare.
struct ComparedPath {
    explicit ComparedPath(const QString& path);

    std::string exact;
    std::string folded;
};

/// Where the folders that entries start with are. It reads the disk once for each, so it lasts for one call.
class Anchors {
public:
    /// `environment` must outlive it.
    explicit Anchors(const effects::Environment& environment) : m_environment(environment) {}

    System system() const { return m_environment.syntax.system; }

    /// The folder as it is named, and with its links followed. None if it is in a project that is not known.
    const std::vector<ComparedPath>& formsOf(const QString& anchor, bool restricts);

private:
    const effects::Environment& m_environment;
    std::array<QHash<QString, std::vector<ComparedPath>>, 2> m_forms;
};

/// One entry of `files` or `writes`, without its `!`.
class PathEntry {
public:
    struct Use {
        /// A match makes the answer stricter, so the entry also covers the move of a folder above it.
        bool restricts = false;
        bool ignoresCase = false;
    };

    static Result<PathEntry> parse(const QString& written, Use use);

    bool matches(const ComparedPath& path, const effects::FileDetail& file, Anchors& anchors) const;

    /// The segments before the first wildcard. Empty if the entry matches at any depth.
    const QString& anchor() const { return m_anchor; }
    /// The entry for the anchor alone.
    QString anchorEntry() const;
    /// The segments after the anchor, as patterns.
    const QStringList& steps() const { return m_steps; }

private:
    struct Patterns {
        /// Matches the rest of a path that the entry covers. Nothing if the anchor is the whole entry.
        std::optional<detect::Glob> covered;
        /// Matches the rest of a folder on the way to such a path.
        std::optional<detect::Glob> above;

        bool match(std::string_view steps, bool reachesBelow) const;
    };

    static std::optional<Patterns> compile(const QStringList& steps, bool isAnchored);

    Use m_use;
    QString m_anchor;
    QStringList m_steps;
    Patterns m_exact;
    /// In folded letter case.
    Patterns m_folded;
};

/// The entry with forward slashes, if it was written with the backslashes of Windows.
QString portableEntryOf(const QString& text);

/// The entry for exactly this file or folder, with "~" for the home folder and its wildcards escaped.
QString entryForPath(const QString& path, const QString& home);

} // namespace toolsluice::policy
