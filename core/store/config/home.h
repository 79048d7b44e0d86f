#pragma once

#include "core/base/result.h"

#include <QStringList>

#include <optional>

namespace toolsluice::store {

/// Where one user's settings, policies and log are kept. A cheap value; every path is absolute.
class Home {
public:
    /// `chosenFolder` (from --home), else $TOOLSLUICE_HOME, else the platform's folders.
    static Home locate(const std::optional<QString>& chosenFolder = std::nullopt);
    /// Everything under one folder.
    static Home at(const QString& folder);

    QString configFolder() const { return m_configFolder; }
    QString dataFolder() const { return m_dataFolder; }
    QString configPath() const { return m_configFolder + "/config.json"; }
    QString policiesFolder() const { return m_configFolder + "/policies"; }
    /// The policy for every server. It need not exist.
    QString machinePolicyPath() const { return m_configFolder + "/machine.json"; }
    /// The home, cache and packages that this server has in its sandbox.
    QString sandboxFolder(const QString& server) const { return m_dataFolder + "/sandboxes/" + server; }
    QString databasePath() const { return m_dataFolder + "/store.db"; }

    /// Where the app listens, also when the home's own path is too long for a socket.
    /// Makes the socket's folder, and fails if that belongs to another user.
    Result<QString> socketPath() const;

    /// What a client's config must pass to `toolsluice` for it to find this home: --home DIR, or nothing.
    QStringList clientArguments() const;

    /// Makes the folders that are missing, for their owner alone. Whatever writes here calls it itself.
    Result<> create() const;

    bool operator==(const Home&) const = default;

private:
    Home(QString configFolder, QString dataFolder);
    static Home platformDefault();

    QString m_configFolder;
    QString m_dataFolder;
};

/// `path` from `folder`, or else from the working folder. A leading ~ is expanded, since no shell reads the
/// config files in which people write it.
QString absolutePath(const QString& path, const QString& folder = {});

} // namespace toolsluice::store
