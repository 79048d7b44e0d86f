#pragma once

#include "core/clients/known_clients.h"

#include <QProcessEnvironment>

#include <functional>

namespace toolsluice::clients {

/// Told of each file or folder whose change could change what is found, before it is looked at.
using LookObserver = std::function<void(const QString& path)>;

/// Turns the patterns of the table of clients into paths.
class PathFinder {
public:
    PathFinder(const QProcessEnvironment& environment, LookObserver onLook);

    /// The files or folders that exist, the nearest to `project` first. `project` may be empty.
    QStringList find(const PathPattern& pattern, const Client& client, const QString& project);
    /// The same for a `path` that is whole, but for any * in it.
    QStringList findBelow(const QString& folder, const QString& path);
    /// The client's own folder, which need not exist. Empty if it has none.
    QString homeOf(const Client& client);
    bool exists(const QString& path);

private:
    QStringList basesOf(const QString& start, const Client& client, const QString& project);
    QStringList parentsOf(const QString& project, bool endsAtCheckout);

    QProcessEnvironment m_environment;
    LookObserver m_onLook;
    QHash<QString, bool> m_exists;
};

/// Whether the pattern is that of a project's file.
bool isInProject(const PathPattern& pattern);

/// The project folder, if `path` could be the file that such a pattern names.
std::optional<QString> projectOfFile(const PathPattern& pattern, const QString& path);

} // namespace toolsluice::clients
