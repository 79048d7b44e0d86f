#pragma once

#include "core/base/clock.h"
#include "core/json/json_fwd.h"
#include "core/mcp/upstream/source.h"
#include "core/risk/badge.h"
#include "core/store/config/file_watch.h"
#include "core/store/config/home.h"

#include <functional>
#include <memory>
#include <vector>

namespace toolsluice::store {

constexpr quint16 defaultPort = 7583;

enum class Appearance { System, Light, Dark };

// Each `otherKeys` holds what a later version wrote at that place, so that our edits keep it.

struct Settings {
    quint16 port = defaultPort;
    /// Whether the app serves the HTTP endpoint.
    bool runsEndpoint = true;
    /// Project folders and files in which to look for clients' servers, besides the usual places.
    QStringList clientPlaces;
    /// The clients' configs that hold a protected entry.
    QStringList protectedFiles;
    /// "Block all calls".
    bool blocksAll = false;
    bool showsNotices = true;
    /// How long a held call waits for an answer. Most clients give up after a minute.
    std::chrono::seconds approvalTime{50};
    int retentionDays = 30;
    int retentionMegabytes = 500;
    /// Whether the log keeps only the names of arguments.
    bool storesKeysOnly = false;
    /// While the app is closed, a held call is put to the user through the client's elicitation.
    bool asksThroughClient = false;
    Appearance appearance = Appearance::System;
    SharedJson otherKeys;

    bool operator==(const Settings&) const = default;
};

/// What makes a server stand for a client's own tools, whose calls come through its hook.
struct BuiltIn {
    /// The client's id.
    QString client;
    /// The client's own folder while the hook is installed there; else empty.
    QString hookedFolder;

    bool operator==(const BuiltIn&) const = default;
};

struct Server {
    QString name;
    /// Empty for a built-in server, which cannot be started or connected to.
    mcp::ServerSource source;
    /// Absolute.
    std::optional<QString> policyPath;
    /// With no policy, the recommended one is written from the server's first tool list.
    bool recommendsOnFirstContact = false;
    /// Whether a tool is withheld on any change to its definition, and not only on a risky one.
    bool withholdsOnAnyChange = false;
    /// The badges that the user chose, by tool name.
    QMap<QString, risk::Category> badgeOverrides;
    std::optional<BuiltIn> builtIn;
    SharedJson otherKeys;

    bool isRemote() const { return std::holds_alternative<mcp::UrlSource>(source); }

    bool operator==(const Server&) const = default;
};

/// One client's access to one server, registered or not.
struct Grant {
    QString server;
    QString label;
    /// Absolute. With none, the server's policy applies.
    std::optional<QString> policyPath;
    /// Empty for a grant that has no token, and so works only over stdio.
    QString tokenHash;
    bool isRevoked = false;
    /// Until then, its calls are observed. Stored in whole seconds.
    std::optional<Instant> observesUntil;
    /// Observing then lifts only routine questions. Without it, it lifts the whole policy.
    bool keepsDenials = false;
    SharedJson otherKeys;

    bool operator==(const Grant&) const = default;
};

/// config.json.
struct Config {
    Settings settings;
    std::vector<Server> servers;
    /// What `run` saw without --server. Shown in the app and never served; their secrets are left out.
    std::vector<Server> unregistered;
    std::vector<Grant> grants;
    SharedJson otherKeys;

    /// Null if there is none. Looks only among `servers`.
    const Server* findServer(const QString& name) const;
    Server* findServer(const QString& name);
    const Server* findUnregistered(const QString& name) const;
    /// Registered, or else seen by `run`.
    const Server* findKnownServer(const QString& name) const;
    const Grant* findGrant(const QString& server, const QString& label) const;
    Grant* findGrant(const QString& server, const QString& label);
    std::vector<Grant> grantsOf(const QString& server) const;

    bool operator==(const Config&) const = default;
};

/// A missing file is the default config. One that cannot be read, or has a newer format, is an error.
Result<Config> readConfig(const Home& home);

/// Locks, re-reads, applies `change` and writes atomically. Writes nothing if the file cannot be read, or if
/// `change` fails or changes nothing. `change` must not start another edit.
Result<> editConfig(const Home& home, const std::function<Result<>(Config&)>& change);

/// The current config. While the file is unchanged, each call costs one stat(). It is not thread-safe.
class LiveConfig {
public:
    explicit LiveConfig(const Home& home);

    /// The same pointer for as long as the file holds the same bytes.
    Result<std::shared_ptr<const Config>> current();

private:
    Home m_home;
    FileWatch m_watch;
    Result<std::shared_ptr<const Config>> m_config;
};

} // namespace toolsluice::store
