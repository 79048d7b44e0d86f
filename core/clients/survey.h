#pragma once

#include "core/clients/source_edit.h"
#include "core/clients/variables.h"
#include "core/store/config/config.h"

// What the clients' configs hold. Nothing found is started.
namespace toolsluice::clients {

enum class Status {
    Protected,
    Unprotected,
    /// Wrapped, but with a path at which this program no longer is.
    Moved,
    /// Wrapped, but its server was removed from Toolsluice or its grant revoked.
    CutOff,
    /// Wrapped, but the client also reaches the server another way. See Entry::obstacle.
    Shadowed,
    /// See Entry::obstacle.
    Unsupported,
};

/// "protected", as `clients list --json` prints it.
QString nameOf(Status status);

/// The server that the entry reaches through this installation's HTTP endpoint, or nothing.
QString serverAtEndpoint(const Entry& entry, const store::Config& config);

struct FoundServer {
    Entry entry;
    Status status = Status::Unsupported;
    std::optional<ResolvedSource> resolved;
    /// Its name in Toolsluice: the one it has, or would get. Entries for the same server share one.
    QString server;
    bool isRegistered = false;
    /// Set if it is protected, but has another command or URL than that server.
    std::optional<SourceEdit> update;
    /// Set if it is wrapped although a setting of its client now means something else.
    QString warning;

    bool operator==(const FoundServer&) const = default;
};

/// Whether it is an unprotected remote server with no credentials in its entry, so that the client may hold a
/// sign-in which the gateway lacks.
bool mayNeedSignIn(const FoundServer& server);

struct FoundFile {
    ConfigFile file;
    /// Why it cannot be read, or cannot be written. Names the file.
    std::optional<Error> problem;
    /// Set if it seems to have servers beside these, in a shape that is not read. Names the file.
    QString warning;
    bool isTrackedByGit = false;
    std::vector<FoundServer> servers;

    bool operator==(const FoundFile&) const = default;
};

/// This installation of Toolsluice, and where it looks for clients' configs.
struct Setting {
    store::Home home;
    /// The absolute path of `toolsluice`.
    QString program;
    Places places;
};

/// The setting of the running program, with the places that the user added.
Setting currentSetting(const store::Home& home, const store::Config& config);

std::vector<FoundFile> survey(const Setting& setting, const store::Config& config,
                              const LookObserver& onLook = {});

/// Null if there is none.
const FoundServer* findEntry(const std::vector<FoundFile>& files, const QString& path, const KeyPath& entry);

/// A warning if `program` lies in a build folder, which will not last as an installed copy does.
std::optional<QString> buildFolderWarning(const QString& program);

} // namespace toolsluice::clients
