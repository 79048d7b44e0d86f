#pragma once

#include "core/mcp/client/client_connection.h"
#include "core/mcp/client/tool_lister.h"
#include "core/tool/tool.h"

#include <QSet>

namespace toolsluice::mcp {

struct DiscoveredServer {
    ServerInfo info;
    /// In the server's order. Of entries that share a name, the first.
    std::vector<Tool> tools;

    bool operator==(const DiscoveredServer&) const = default;
};

struct DiscoveryFailure {
    /// A sentence for the user.
    QString cause;
    /// May be empty. Untrusted text: see visibleText().
    QString serverStderr;
    /// A remote server did not accept the credentials, or there are none.
    bool needsSignIn = false;

    bool operator==(const DiscoveryFailure&) const = default;
};

using DiscoveryOutcome = tl::expected<DiscoveredServer, DiscoveryFailure>;

struct DiscoveryLimits {
    /// For each request. Generous, since `npx` and `uvx` download a server before its first answer.
    std::chrono::milliseconds timeout = std::chrono::minutes(2);
    int maxPages = maxToolPages;
};

/// Starts a server, lists its tools in whichever era it speaks, and stops it. Destroying it cancels.
class Discovery : public QObject {
    Q_OBJECT

public:
    explicit Discovery(ServerSource source, DiscoveryLimits limits = {}, QObject* parent = nullptr);

    void start();
    /// Ends the server; no signal follows.
    void cancel();

signals:
    /// After each page.
    void progressed(qsizetype toolCount);
    void hostRefused(const toolsluice::sandbox::Refusal& refusal);
    /// Once, from the event loop. The slot may destroy the discovery.
    void finished(const toolsluice::mcp::DiscoveryOutcome& outcome);

private:
    enum class SignIn { NotNeeded, Needed };

    void connectIn(Era era);
    void requestPage();
    void handlePage(const ClientConnection::Reply& page);
    void handleUnopened(Era era, const RequestFailure& failure);
    SignIn signInFor(const RequestFailure& failure) const;
    void finish(const std::optional<QString>& problem, SignIn signIn = SignIn::NotNeeded);

    ServerSource m_source;
    DiscoveryLimits m_limits;
    std::unique_ptr<ClientConnection> m_connection;
    std::optional<DiscoveryFailure> m_legacyFailure;
    DiscoveredServer m_server;
    ToolLister m_lister;
};

/// For commands: runs an event loop until discovery ends. The error holds the cause and the server's stderr.
Result<DiscoveredServer> discoverBlocking(const ServerSource& source, DiscoveryLimits limits = {});

} // namespace toolsluice::mcp
