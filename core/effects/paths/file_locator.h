#pragma once

#include "core/effects/effect.h"
#include "core/effects/environment.h"

namespace toolsluice::effects {

/// Finds the paths that the file effects of one call may stand for.
class FileLocator {
public:
    /// `environment` must outlive it.
    FileLocator(const Environment& environment, QStringList bases);

    /// Fills in `file.paths`, and settles Reach::BelowIfNew. What cannot be located becomes unclear.
    void locate(Effect& effect);

private:
    QStringList startsOf(Effect& effect) const;
    QStringList startsOf(const QString& text, bool isGlob) const;
    QStringList withCheckouts(const QStringList& starts, Effect& effect) const;
    std::optional<QString> checkoutAround(const QString& start) const;
    std::optional<QStringList> findBelow(const QString& root, const QString& name);
    std::optional<QStringList> expand(const QString& pattern);
    std::optional<QStringList> matchesIn(const QStringList& folders, QStringView segment);
    void addReadings(const QString& path, Effect& effect) const;
    bool addWithTargets(const QString& path, QStringList& paths) const;
    bool isFolderInUse(const QString& path) const;

    const Environment& m_environment;
    System m_system;
    QStringList m_bases;
    /// How many more names the call's globs may be compared with.
    qsizetype m_namesLeft;
    /// The same for what `find` finds, which must not use up that of the others.
    qsizetype m_deepNamesLeft;
};

/// What `text` names once a server has put it into a URL unescaped, and another has read that URL.
QString readAsUrlPath(const QString& text);

} // namespace toolsluice::effects
