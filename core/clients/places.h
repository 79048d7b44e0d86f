#pragma once

#include "core/clients/config_file.h"
#include "core/clients/path_patterns.h"

#include <algorithm>

namespace toolsluice::clients {

/// Where to look for clients' configs.
struct Places {
    /// HOME and the variables that move a config.
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    /// Project folders and config files that the user added.
    QStringList added;
    /// Files that were protected from a folder, or with a variable, that we may not have now.
    QStringList protectedFiles;
    /// Where a client would work if it were started from here. May be empty.
    QString workingFolder;
};

struct ConfigFile {
    const Client* client = nullptr;
    QString path;
    /// Set if the file is a project's.
    QString projectFolder;
    Origin origin = Origin::User;
    /// Set if the file is a plugin's.
    QString pluginFolder;
    /// Its plugin is switched off.
    bool isSwitchedOff = false;
    bool isListedOnlyWithServers = false;
    /// The clients that read it beside `client`.
    std::vector<const Client*> otherReaders;

    bool isReadBy(const Client* reader) const {
        return reader == client || std::ranges::count(otherReaders, reader) > 0;
    }

    /// Going by its name.
    bool isOnlyForServers() const;
    /// The key paths of its entries.
    std::vector<KeyPath> tables() const;

    bool operator==(const ConfigFile&) const = default;
};

/// What one client reads when it works in one folder.
struct Scope {
    struct List {
        const ServerList* list = nullptr;
        QString path;
    };

    const Client* client = nullptr;
    /// Empty for a folder that is no project.
    QString project;
    /// The paths of its ConfigFiles, the strongest first.
    QStringList files;
    std::vector<List> lists;
};

struct Layout {
    /// Those that exist, each once, and the added files even if they do not.
    std::vector<ConfigFile> files;
    std::vector<Scope> scopes;
};

/// Looks wherever a known client would. Starts no program.
Layout locateConfigs(const Places& places, Documents& documents, const LookObserver& onLook = {});

/// Only the files that `client` reads in the working folder, the strongest first. Each is given as its own.
std::vector<ConfigFile> locateConfigsOf(const Client& client, const Places& places, Documents& documents);

} // namespace toolsluice::clients
