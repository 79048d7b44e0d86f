#pragma once

#include "core/clients/known_clients.h"

namespace toolsluice::clients {

/// Where to look for clients' configs.
struct Places {
    /// HOME and the variables that move a config.
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    /// Project folders and config files that the user added.
    QStringList added;
};

struct ConfigFile {
    const Client* client = nullptr;
    QString path;
    /// Set if the file is a project's.
    QString projectFolder;

    bool operator==(const ConfigFile&) const = default;
};

/// Every place where a known client would keep a config, whether or not a file is there. Starts no program.
std::vector<ConfigFile> candidateFiles(const Places& places);

/// The candidates that exist, each once, and the added files even if they do not.
std::vector<ConfigFile> findConfigFiles(const Places& places);

/// Whether git tracks the file, or the one that it links to.
bool isTrackedByGit(const QString& path);

} // namespace toolsluice::clients
