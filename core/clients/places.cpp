#include "core/clients/places.h"

#include <QDir>

namespace toolsluice::clients {

namespace {

/// A file whose path ends like one of a client's project files is taken for that.
ConfigFile fileOfUnknownPlace(const QString& path) {
    for (const Client& client : knownClients()) {
        for (const Location& location : client.locations) {
            if (const auto project =
                    location.owner.isEmpty() ? projectOfFile(location.path, path) : std::nullopt) {
                return {&client, path, *project};
            }
        }
    }
    return {&otherClient(), path};
}

class Locator {
public:
    Locator(const Places& places, Documents& documents, const LookObserver& onLook)
        : m_places(places), m_documents(documents), m_paths(places.environment, onLook) {}

    Layout run() {
        // The users' own files come first, since a project may be the home folder.
        for (const Client& client : knownClients()) {
            addFilesOf(client, {});
        }
        for (const Client& client : knownClients()) {
            for (const QString& project : m_projects[&client] = projectsOf(client)) {
                addFilesOf(client, project);
            }
        }
        for (const QString& path : m_places.added + m_places.protectedFiles) {
            if ((m_paths.exists(path) || m_places.added.contains(path)) && !QFileInfo(path).isDir()) {
                addChosenFile(path);
            }
        }
        for (const Client& client : knownClients()) {
            for (const QString& project : QStringList{QString()} + m_projects[&client]) {
                addScope(client, project);
            }
        }
        std::ranges::stable_sort(m_layout.files, {}, [](const ConfigFile& file) {
            return file.client == &otherClient() ? std::ssize(knownClients())
                                                 : file.client - knownClients().data();
        });
        return std::move(m_layout);
    }

    std::vector<ConfigFile> filesReadBy(const Client& client) {
        for (const QString& project : {QString(), m_places.workingFolder}) {
            for (const Location& location : client.locations) {
                addFilesAt(location, client, project);
            }
        }
        std::vector<ConfigFile> files;
        for (const QString& path : layersOf(client, m_places.workingFolder)) {
            files.push_back(*knownFile(path));
        }
        return files;
    }

private:
    std::vector<const Node*> valuesOf(const Preference& preference, const Client& client,
                                      const QString& project) {
        std::vector<const Node*> values;
        for (const PathPattern& pattern : preference.files) {
            for (const QString& path : m_paths.find(pattern, client, project)) {
                std::ranges::copy(m_documents.valuesAt(path, preference.key), std::back_inserter(values));
            }
        }
        return values;
    }

    QStringList projectsOf(const Client& client) {
        QStringList folders = m_places.added + QStringList{m_places.workingFolder};
        for (const Node* table : valuesOf(client.projects, client, {})) {
            std::ranges::transform(table->children, std::back_inserter(folders), &Node::key);
        }
        folders.removeIf(
            [](const QString& folder) { return QDir::isRelativePath(folder) || !QFileInfo(folder).isDir(); });
        std::ranges::transform(folders, folders.begin(), QDir::cleanPath);
        folders.removeDuplicates();
        return folders;
    }

    /// Null unless it has been added, by this path or another.
    ConfigFile* knownFile(const QString& path) {
        const auto index = m_indexes.constFind(identityOf(path));
        return index != m_indexes.cend() ? &m_layout.files.at(*index) : nullptr;
    }

    ConfigFile& addFile(const ConfigFile& file) {
        if (ConfigFile* known = knownFile(file.path)) {
            known->isSwitchedOff = known->isSwitchedOff && file.isSwitchedOff;
            return *known;
        }
        m_indexes.insert(identityOf(file.path), m_layout.files.size());
        return m_layout.files.emplace_back(file);
    }

    QString identityOf(const QString& path) {
        QString& identity = m_identities[path];
        if (identity.isEmpty()) {
            identity = QFileInfo::exists(path) ? QFileInfo(path).canonicalFilePath() : path;
        }
        return identity;
    }

    void addChosenFile(const QString& path) {
        const bool isNew = knownFile(path) == nullptr;
        ConfigFile& file = addFile(fileOfUnknownPlace(path));
        file.isListedOnlyWithServers = false;
        if (isNew && !file.projectFolder.isEmpty() && !m_projects[file.client].contains(file.projectFolder)) {
            m_projects[file.client] << file.projectFolder;
        }
    }

    void addFilesAt(const Location& location, const Client& client, const QString& project) {
        if (isInProject(location.path) == project.isEmpty()) {
            return;
        }
        for (const QString& path : m_paths.find(location.path, client, project)) {
            addFile({.client = &client,
                     .path = path,
                     .projectFolder = projectOfFile(location.path, path).value_or(QString()),
                     .origin = location.origin,
                     .isListedOnlyWithServers =
                         location.isListedOnlyWithServers || location.origin != Origin::User});
        }
    }

    void addFilesOf(const Client& client, const QString& project) {
        for (const Location& location : client.locations) {
            if (location.owner.isEmpty()) {
                addFilesAt(location, client, project);
            }
        }
        for (const ConfigFile& file : pluginFilesOf(client, project)) {
            addFile(file);
        }
    }

    std::vector<ConfigFile> pluginFilesOf(const Client& client, const QString& project) {
        QStringList folders;
        for (const PathPattern& pattern : client.plugins.folders) {
            folders << cachedFolders(pattern, client, isInProject(pattern) ? project : QString());
        }
        for (const Node* listed : valuesOf(client.plugins.listed, client, {})) {
            folders << QDir::cleanPath(listed->text);
        }
        std::ranges::transform(folders, folders.begin(),
                               [&](const QString& folder) { return afterLink(client, folder); });
        folders.removeDuplicates();
        std::vector<ConfigFile> files;
        for (const QString& folder : std::as_const(folders)) {
            for (const QString& path : filesOfPlugin(client, folder)) {
                files.push_back({.client = &client,
                                 .path = path,
                                 .origin = Origin::Plugin,
                                 .pluginFolder = folder,
                                 .isSwitchedOff = isSwitchedOff(client, folder, project),
                                 .isListedOnlyWithServers = true});
            }
        }
        return files;
    }

    QString afterLink(const Client& client, const QString& folder) {
        const QString path = folder + '/' + client.plugins.linkFile;
        const auto textAt = [&](const QString& key) {
            const std::vector<const Node*> values = m_documents.valuesAt(path, {key});
            return values.empty() ? QString() : values.front()->text;
        };
        const bool isLink =
            !client.plugins.linkFile.isEmpty() && m_paths.exists(path) && textAt("type") == u"link";
        return isLink ? QDir::cleanPath(textAt("source")) : folder;
    }

    /// A manifest may name one file or several in place of its servers.
    QStringList filesNamedIn(const QString& manifest, const QString& folder) {
        static const QRegularExpression root(R"(\A\$\{\w*PLUGIN_ROOT\})");
        QStringList files;
        for (const KeyPath& key : {KeyPath{"mcpServers"}, KeyPath{"mcpServers", "*"}}) {
            for (const Node* value : m_documents.valuesAt(manifest, key)) {
                if (value->kind == Node::Kind::String && value->text.endsWith(u".json")) {
                    files << m_paths.findBelow(folder, QString(value->text).remove(root));
                }
            }
        }
        return files;
    }

    const QStringList& cachedFolders(const PathPattern& pattern, const Client& client,
                                     const QString& project) {
        const auto [place, isNew] = m_found.try_emplace({&client, pattern.first() + '\n' + project});
        if (isNew) {
            place->second = m_paths.find(pattern, client, project);
        }
        return place->second;
    }

    const QStringList& filesOfPlugin(const Client& client, const QString& folder) {
        const auto [place, isNew] = m_found.try_emplace({&client, folder});
        // Claude Code keeps a plugin's earlier versions for a while, with this mark.
        if (isNew && QDir::isAbsolutePath(folder) && !QFileInfo::exists(folder + "/.orphaned_at")) {
            for (const QString& name : client.plugins.files) {
                for (const QString& path : m_paths.findBelow(folder, name)) {
                    place->second << path << filesNamedIn(path, folder);
                }
            }
            place->second.removeDuplicates();
        }
        return place->second;
    }

    /// A plugin's folder ends in MARKET/PLUGIN, or in MARKET/PLUGIN/VERSION. The strongest setting counts.
    bool isSwitchedOff(const Client& client, const QString& folder, const QString& project) {
        for (const QString& named : {folder, QFileInfo(folder).path()}) {
            Preference isOn = client.plugins.isOn;
            isOn.key.replaceInStrings("{plugin}", named.section('/', -1))
                .replaceInStrings("{market}", named.section('/', -2, -2));
            if (const std::vector<const Node*> values = valuesOf(isOn, client, project); !values.empty()) {
                return values.front()->text == u"false";
            }
        }
        return false;
    }

    QStringList layersOf(const Client& client, const QString& project) {
        QStringList layers;
        for (const Location& location : client.locations) {
            for (const QString& path : m_paths.find(location.path, client, project)) {
                ConfigFile* file = knownFile(path);
                if (file == nullptr) {
                    continue;
                }
                if (!file->isReadBy(&client)) {
                    file->otherReaders.push_back(&client);
                }
                layers << file->path;
            }
        }
        for (const ConfigFile& plugin : pluginFilesOf(client, project)) {
            if (!plugin.isSwitchedOff) {
                layers.insert(client.plugins.areStrongest ? 0 : layers.size(), addFile(plugin).path);
            }
        }
        layers.removeDuplicates();
        return layers;
    }

    void addScope(const Client& client, const QString& project) {
        Scope scope{&client, project, layersOf(client, project)};
        // Another client's file does not show that this one is installed.
        const bool isInstalled = !m_paths.find(client.home, client, {}).isEmpty() ||
                                 std::ranges::any_of(scope.files, [&](const QString& path) {
                                     return knownFile(path)->client == &client;
                                 });
        if (scope.files.isEmpty() || !isInstalled) {
            return;
        }
        for (const ServerList& list : client.lists) {
            for (const PathPattern& pattern : list.where.files) {
                for (const QString& path : m_paths.find(pattern, client, project)) {
                    scope.lists.push_back({&list, path});
                }
            }
        }
        m_layout.scopes.push_back(std::move(scope));
    }

    const Places& m_places;
    Documents& m_documents;
    PathFinder m_paths;
    Layout m_layout;
    std::map<const Client*, QStringList> m_projects;
    /// Folders by their pattern and project, and files by their plugin's folder.
    std::map<std::pair<const Client*, QString>, QStringList> m_found;
    QHash<QString, QString> m_identities;
    QHash<QString, std::size_t> m_indexes;
};

} // namespace

bool ConfigFile::isOnlyForServers() const {
    const QString name = QFileInfo(path).fileName();
    return origin == Origin::Plugin ? name != u"plugin.json" && !name.endsWith(u"-extension.json")
                                    : name.contains("mcp") || path.contains("/mcpServers/");
}

std::vector<KeyPath> ConfigFile::tables() const {
    if (origin != Origin::Plugin) {
        return client->tables;
    }
    // A plugin's files have the usual JSON form whatever the client's own is, and need no key around their
    // servers.
    return isOnlyForServers() ? std::vector<KeyPath>{{"mcpServers"}, {}}
                              : std::vector<KeyPath>{{"mcpServers"}};
}

Layout locateConfigs(const Places& places, Documents& documents, const LookObserver& onLook) {
    return Locator(places, documents, onLook).run();
}

std::vector<ConfigFile> locateConfigsOf(const Client& client, const Places& places, Documents& documents) {
    return Locator(places, documents, {}).filesReadBy(client);
}

} // namespace toolsluice::clients
