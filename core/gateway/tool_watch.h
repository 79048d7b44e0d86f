#pragma once

#include "core/gateway/context.h"
#include "core/gateway/server_connection.h"
#include "core/store/tools/tool_changes.h"

namespace toolsluice::gateway {

/// Follows the definitions that one session's server gives, and knows which tools must be withheld because
/// they have changed. A call to a tool that was listed unchanged costs a few hash look-ups.
class ToolWatch : public QObject {
    Q_OBJECT

public:
    /// `timeout` is SessionOptions::listingTimeout.
    ToolWatch(Context& context, QString server, ServerConnection& connection,
              std::optional<std::chrono::milliseconds> timeout);

    /// Whether `request`, a tool call, must wait for listingEnded(). Asks for the list if need be.
    bool needsListFor(const mcp::ClientMessage& request);
    bool isListing() const { return m_listing.isActive(); }

    /// The answer to a client's own `tools/list`, before it is filtered.
    void takePage(const QByteArray& request, const QByteArray& response);
    /// A whole list that the gateway asked for.
    void takeList(const Result<std::vector<Tool>>& tools);
    /// The server says that its list has changed, or it has ended.
    void invalidateList();

    const QSet<QString>& withheld() const { return m_withheld; }
    /// Reads no file.
    engine::ListedTool listed(const QString& tool) const;

signals:
    /// The list came, or failed, or took too long.
    void listingEnded();
    /// A list that the client has from earlier is out of date.
    void withheldChanged();

private:
    void startListing(const mcp::ClientMessage& trigger);
    void endListing();
    void takeServerEnd();
    void takeStoredList();
    /// False if the tools could not be checked.
    bool review(const std::vector<Tool>& tools, store::Freshness freshness);
    void saveList(const std::vector<Tool>& tools);
    void recheckWithheld();
    void decideWithheld();

    Context& m_context;
    QString m_server;
    ServerConnection& m_connection;
    std::optional<std::chrono::milliseconds> m_timeout;

    /// Runs while calls wait for the list.
    QTimer m_listing;
    quint64 m_listings = 0;
    /// Counts invalidateList(), so that a list that was overtaken on its way is not trusted.
    quint64 m_epoch = 0;
    /// Asking would bring nothing more: the whole list was seen, or the server gives none.
    bool m_isListSettled = false;
    QSet<QString> m_listedNames;
    QHash<QString, Tool> m_definitions;

    /// The client's pages so far, if it began at the first.
    mcp::ToolLister m_clientPages;
    bool m_hasClientListed = false;

    QMultiHash<QString, store::ToolChange> m_changes;
    QSet<QString> m_withheld;
    /// Why each of these could not be compared with what was accepted. Calls to them are denied.
    QHash<QString, Error> m_unchecked;
    /// Made when a tool is first withheld, since the system allows few watchers.
    std::unique_ptr<platform::PathWatcher> m_acceptanceWatcher;
};

} // namespace toolsluice::gateway
