#pragma once

#include "core/clients/known_clients.h"
#include "core/effects/effect.h"
#include "core/store/config/config.h"

namespace toolsluice::engine {

/// An effect that would change something on which a client's hook depends.
struct HookThreat {
    const effects::Effect* effect = nullptr;
    const clients::Client* client = nullptr;
};

/// The files that can switch a hook off, and the program that hooks run. They may be read, but not changed.
class HookFiles {
public:
    /// Guards each hook that is installed, and that of the client whose tools `server` stands for.
    /// `projects` are the folders whose files are also guarded where their links lead.
    HookFiles(const store::Config& config, const QString& server, const QStringList& projects);

    std::optional<HookThreat> findAmong(const effects::Effects& effects) const;

    /// False if no hook could be threatened. It loads nothing.
    static bool mayBeChangedBy(const effects::Effects& effects);

private:
    /// A file, or a folder with all below it.
    struct Switch {
        /// The last may hold a `*`.
        QStringList segments;
        /// It starts at the root, and not below any folder.
        bool isAnchored = false;
        /// How many of the folders above it exist only for the client, as `.claude` does.
        qsizetype ownFolders = 0;
        bool isProgram = false;
        const clients::Client* client = nullptr;

        bool covers(const QStringList& path) const;
        /// How many levels above it the folder is, or 0 if it does not hold it.
        qsizetype depthIn(const QStringList& folder) const;
    };

    void addClient(const clients::Client& client, const QString& folder, const QStringList& projects);
    void addFile(const QString& path, Switch guarded);
    void addTarget(const QString& path, Switch guarded);
    const Switch* findChangedBy(const effects::Effect& effect, const effects::Command* command) const;

    std::vector<Switch> m_switches;
};

} // namespace toolsluice::engine
