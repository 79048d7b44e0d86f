#pragma once

#include "core/sandbox/files/path_names.h"

#include <QHash>
#include <QStringList>

namespace toolsluice::sandbox {

/// Finds the files that patterns name. It lists each folder once, so it lasts for one sandbox's start.
class PathFinder {
public:
    /// What exists of `anchor` followed by `steps`, which are patterns for one segment each. Letter case is
    /// ignored, as in a `deny` entry.
    QStringList find(const QString& anchor, const QStringList& steps = {});

private:
    QStringList namesIn(const QString& folder);
    QStringList findPlain(const QString& path);

    QHash<QString, QStringList> m_names;
};

} // namespace toolsluice::sandbox
