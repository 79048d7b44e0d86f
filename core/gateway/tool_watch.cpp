#include "core/gateway/tool_watch.h"

#include "core/base/text.h"
#include "core/json/json_scanner.h"
#include "core/mcp/wire/json_text.h"
#include "core/store/tools/tool_snapshots.h"

#include <algorithm>

namespace toolsluice::gateway {

namespace {

/// A server that has answered nothing yet may still be starting, and the call would wait for that anyway.
constexpr int timeoutFactorAtStart = 4;

QString withheldAlert(const QString& server, QStringList tools) {
    constexpr qsizetype longestNames = 200;
    tools.sort();
    return QString("Withheld after a change: %1. Review it in the app, or run 'toolsluice server accept %2'.")
        .arg(visibleText(shortened(tools.join(", "), longestNames)), server);
}

} // namespace

ToolWatch::ToolWatch(Context& context, QString server, ServerConnection& connection,
                     std::optional<std::chrono::milliseconds> timeout)
    : m_context(context), m_server(std::move(server)), m_connection(connection), m_timeout(timeout) {
    m_listing.setSingleShot(true);
    connect(&m_listing, &QTimer::timeout, this, [this] {
        takeStoredList();
        endListing();
    });
    connect(&connection, &ServerConnection::ended, this, &ToolWatch::takeServerEnd);
    connect(&context, &Context::filesChanged, this, &ToolWatch::recheckWithheld);
}

bool ToolWatch::needsListFor(const mcp::ClientMessage& request) {
    const QString& tool = request.call.value().name;
    // The watchers report a moment late.
    if (m_changes.contains(tool)) {
        recheckWithheld();
    }
    if (m_listing.isActive()) {
        return true;
    }
    if (m_isListSettled || m_listedNames.contains(tool) || !m_timeout ||
        !m_connection.ensureRunningFor(request)) {
        return false;
    }
    startListing(request);
    return true;
}

void ToolWatch::startListing(const mcp::ClientMessage& trigger) {
    m_listing.start(m_timeout.value() * (m_connection.isStarting() ? timeoutFactorAtStart : 1));
    // An answer that comes after the calls have been let go still counts for later ones.
    m_connection.listTools(trigger, [this, listing = ++m_listings, epoch = m_epoch](const auto& tools) {
        if (listing != m_listings) {
            return;
        }
        takeList(tools);
        if (epoch != m_epoch) {
            invalidateList();
        }
        endListing();
    });
}

void ToolWatch::endListing() {
    m_listing.stop();
    emit listingEnded();
}

void ToolWatch::takeServerEnd() {
    invalidateList();
    // Our own request may be what ended it, so it is not asked again after a restart.
    if (m_listing.isActive()) {
        m_listing.stop();
        takeStoredList();
    }
}

void ToolWatch::takePage(const QByteArray& request, const QByteArray& response) {
    const auto tools = mcp::toolsInResponse(response);
    if (!tools) {
        return;
    }
    m_hasClientListed = true;
    const bool isReviewed = review(*tools, store::Freshness::Fresh);
    const auto cursor = mcp::stringAt(request, {"params", "cursor"});
    if (!isReviewed || (cursor && cursor != decodeJsonString(m_clientPages.cursor()))) {
        return;
    }
    if (!cursor) {
        m_clientPages = {};
    }
    if (m_clientPages.addResponse(response, *tools) == mcp::ToolLister::Status::Complete) {
        saveList(std::exchange(m_clientPages, {}).tools());
    }
}

void ToolWatch::takeList(const Result<std::vector<Tool>>& tools) {
    const QSet<QString> before = m_withheld;
    // "No such method", which reads as an empty list, may only mean that the client skipped the handshake.
    if (!tools || tools->empty()) {
        takeStoredList();
    } else if (review(*tools, store::Freshness::Fresh)) {
        saveList(*tools);
    }
    if (m_hasClientListed && m_withheld != before) {
        emit withheldChanged();
    }
}

/// A server that gives no list keeps working, but a change that was seen before still counts.
void ToolWatch::takeStoredList() {
    auto snapshot = store::loadToolSnapshot(m_context.database(), m_server).value_or(std::nullopt);
    if (snapshot) {
        std::erase_if(snapshot->tools, [this](const Tool& tool) {
            return m_listedNames.contains(tool.name) || m_changes.contains(tool.name);
        });
    }
    m_isListSettled = !snapshot || review(snapshot->tools, store::Freshness::Repeated);
}

void ToolWatch::invalidateList() {
    ++m_epoch;
    m_isListSettled = false;
    m_listedNames.clear();
    m_clientPages = {};
}

bool ToolWatch::review(const std::vector<Tool>& tools, store::Freshness freshness) {
    const auto found = store::reviewTools(m_context.database(), m_server, tools, m_context.now(), freshness);
    if (!found) {
        m_isListSettled = false;
        for (const Tool& tool : tools) {
            m_listedNames.remove(tool.name);
            m_unchecked.insert(tool.name, found.error());
        }
        return false;
    }
    for (const Tool& tool : tools) {
        m_unchecked.remove(tool.name);
        m_changes.remove(tool.name);
        if (freshness == store::Freshness::Fresh) {
            m_listedNames << tool.name;
        }
    }
    // Backwards, so that of tools that share a name the first counts, as in a snapshot.
    std::for_each(tools.rbegin(), tools.rend(),
                  [this](const Tool& tool) { m_definitions.insert(tool.name, tool); });
    for (const store::ToolChange& change : found->changes) {
        m_changes.insert(change.changed.name, change);
    }
    decideWithheld();
    return true;
}

void ToolWatch::saveList(const std::vector<Tool>& tools) {
    m_isListSettled = true;
    const auto saved = store::saveToolSnapshot(m_context.database(), m_server, {m_context.now(), tools});
    m_context.updateAlerts({engine::alertAfter(
        saved, "tool list of " + m_server,
        {link::AlertKind::ToolsNotSaved, m_server, "Its tools could not be remembered."})});
}

/// The user may have accepted a change, chosen a badge or changed the server's setting.
void ToolWatch::recheckWithheld() {
    const QSet<QString> before = m_withheld;
    decideWithheld();
    if (!m_withheld.isEmpty()) {
        std::vector<Tool> changed;
        for (const store::ToolChange& change : std::as_const(m_changes)) {
            if (m_withheld.contains(change.changed.name)) {
                changed.push_back(change.changed);
            }
        }
        review(changed, store::Freshness::Repeated);
    }
    if (m_withheld != before) {
        emit withheldChanged();
    }
}

void ToolWatch::decideWithheld() {
    if (m_changes.isEmpty() && m_withheld.isEmpty()) {
        return;
    }
    const auto config = m_context.config().current().value_or(std::make_shared<const store::Config>());
    const bool didWithhold = !std::exchange(m_withheld, {}).isEmpty();
    for (const store::ToolChange& change : std::as_const(m_changes)) {
        if (store::reasonToWithhold(*config, m_server, change)) {
            m_withheld.insert(change.changed.name);
        }
    }
    const QString subject = "changed tools of " + m_server;
    if (m_withheld.isEmpty()) {
        if (didWithhold) {
            m_context.updateAlerts({{subject}});
        }
        return;
    }
    if (!m_acceptanceWatcher) {
        m_acceptanceWatcher = std::make_unique<platform::PathWatcher>();
        m_acceptanceWatcher->watch(store::toolStampPath(m_context.home()));
        connect(m_acceptanceWatcher.get(), &platform::PathWatcher::mayHaveChanged, this,
                &ToolWatch::recheckWithheld);
    }
    const QString message = withheldAlert(m_server, m_withheld.values());
    m_context.updateAlerts({{subject, link::Alert{link::AlertKind::ToolsWithheld, m_server, message}}});
}

engine::ListedTool ToolWatch::listed(const QString& tool) const {
    engine::ListedTool known;
    if (const auto definition = m_definitions.constFind(tool); definition != m_definitions.cend()) {
        known.definition = *definition;
    }
    if (const auto cause = m_unchecked.constFind(tool); cause != m_unchecked.cend()) {
        known.checkFailure = *cause;
    }
    const auto [first, last] = m_changes.equal_range(tool);
    known.changes.assign(first, last);
    return known;
}

} // namespace toolsluice::gateway
