#include "core/gateway/tool_watch.h"

#include "core/base/text.h"
#include "core/engine/judgement.h"
#include "core/gateway/first_contact.h"
#include "core/gateway/list_replies.h"
#include "core/mcp/wire/json_text.h"
#include "core/risk/classify.h"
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

ToolWatch::ToolWatch(Context& context, QString server, ServerConnection& line,
                     std::optional<std::chrono::milliseconds> timeout)
    : m_context(context), m_server(std::move(server)), m_line(line), m_timeout(timeout) {
    m_listing.setSingleShot(true);
    connect(&m_listing, &QTimer::timeout, this, [this] {
        takeStoredList();
        endListing();
    });
    connect(&line, &ServerConnection::ended, this, &ToolWatch::takeServerEnd);
    connect(&context, &Context::filesChanged, this, &ToolWatch::followUser);
}

bool ToolWatch::holdsBack(const mcp::ClientMessage& request) {
    const QString& tool = request.call.value().name;
    // The watchers report a moment late.
    if (m_changes.contains(tool)) {
        followUser();
    }
    if (m_listing.isActive()) {
        return true;
    }
    if (m_isListSettled || m_listedNames.contains(tool) || !m_timeout || !m_line.ensureRunningFor(request)) {
        return false;
    }
    startListing(request);
    return true;
}

void ToolWatch::startListing(const mcp::ClientMessage& occasion) {
    m_listing.start(m_timeout.value() * (m_line.isStarting() ? timeoutFactorAtStart : 1));
    // An answer that comes after the calls have been let go still counts for later ones.
    listToolsFor(occasion, m_line, [this, listing = ++m_listings, epoch = m_epoch](const auto& tools) {
        if (listing != m_listings) {
            return;
        }
        takeList(tools);
        if (epoch != m_epoch) {
            distrustList();
        }
        endListing();
    });
}

void ToolWatch::endListing() {
    m_listing.stop();
    emit listingEnded();
}

void ToolWatch::takeServerEnd() {
    distrustList();
    // Our own request may be what ended it, so its next life is not asked.
    if (m_listing.isActive()) {
        m_listing.stop();
        takeStoredList();
    }
}

void ToolWatch::takePage(const QByteArray& request, const QByteArray& response) {
    const auto tools = toolsInResponse(response);
    if (!tools) {
        return;
    }
    m_hasClientListed = true;
    const bool isReviewed = review(*tools, store::Sighting::Fresh);
    const auto cursor = mcp::stringAt(request, {"params", "cursor"});
    if (!isReviewed || (cursor && cursor != m_nextCursor)) {
        return;
    }
    if (!cursor) {
        m_pagedTools.clear();
    }
    m_pagedTools.insert(m_pagedTools.end(), tools->begin(), tools->end());
    m_nextCursor = mcp::stringAt(response, {"result", "nextCursor"});
    if (!m_nextCursor) {
        saveList(std::exchange(m_pagedTools, {}));
    }
}

void ToolWatch::takeList(const Result<std::vector<Tool>>& tools) {
    const QSet<QString> before = m_withheld;
    // "No such method", which reads as an empty list, may only mean that the client skipped the handshake.
    if (!tools || tools->empty()) {
        takeStoredList();
    } else if (review(*tools, store::Sighting::Fresh)) {
        saveList(*tools);
    }
    if (m_hasClientListed && m_withheld != before) {
        emit withheldChanged();
    }
}

/// A server that gives no list keeps working, but does not shake off a change that was seen before.
void ToolWatch::takeStoredList() {
    auto snapshot = store::loadToolSnapshot(m_context.database(), m_server).value_or(std::nullopt);
    if (snapshot) {
        std::erase_if(snapshot->tools, [this](const Tool& tool) {
            return m_listedNames.contains(tool.name) || m_changes.contains(tool.name);
        });
    }
    m_isListSettled = !snapshot || review(snapshot->tools, store::Sighting::Repeated);
}

void ToolWatch::distrustList() {
    ++m_epoch;
    m_isListSettled = false;
    m_listedNames.clear();
    m_pagedTools.clear();
    m_nextCursor.reset();
}

bool ToolWatch::review(const std::vector<Tool>& tools, store::Sighting sighting) {
    const auto found = store::reviewTools(m_context.database(), m_server, tools, m_context.now(), sighting);
    if (!found) {
        m_isListSettled = false;
        for (const Tool& tool : tools) {
            m_listedNames.remove(tool.name);
            m_unchecked.insert(tool.name, found.error().message);
        }
        return false;
    }
    for (const Tool& tool : tools) {
        m_unchecked.remove(tool.name);
        m_changes.remove(tool.name);
        if (sighting == store::Sighting::Fresh) {
            m_listedNames << tool.name;
        }
    }
    // Backwards, so that of tools that share a name the first counts, as in a snapshot.
    std::for_each(tools.rbegin(), tools.rend(),
                  [this](const Tool& tool) { m_knownTools.insert(tool.name, {.tool = tool}); });
    for (const store::ToolChange& change : found->changes) {
        m_changes.insert(change.changed.name, change);
    }
    decideWithheld();
    return true;
}

void ToolWatch::saveList(const std::vector<Tool>& tools) {
    m_isListSettled = true;
    const QString subject = "tool list of " + m_server;
    const auto saved = store::saveToolSnapshot(m_context.database(), m_server, {m_context.now(), tools});
    if (saved) {
        m_context.clearAlert(subject);
    } else {
        m_context.raiseAlert(subject, {link::AlertKind::ToolsNotSaved, m_server,
                                       "Its tools could not be remembered. " + saved.error().message});
    }
}

/// The user may have accepted a change, chosen a badge or changed the server's setting.
void ToolWatch::followUser() {
    const QSet<QString> before = m_withheld;
    decideWithheld();
    if (!m_withheld.isEmpty()) {
        std::vector<Tool> changed;
        for (const store::ToolChange& change : std::as_const(m_changes)) {
            if (m_withheld.contains(change.changed.name)) {
                changed.push_back(change.changed);
            }
        }
        review(changed, store::Sighting::Repeated);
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
    m_reasons.clear();
    for (const store::ToolChange& change : std::as_const(m_changes)) {
        if (const auto reason = store::reasonToWithhold(*config, m_server, change)) {
            m_reasons.insert(change.changed.name, *reason);
        }
    }
    const bool didWithhold = !m_withheld.isEmpty();
    m_withheld = {m_reasons.keyBegin(), m_reasons.keyEnd()};
    const QString subject = "changed tools of " + m_server;
    if (m_withheld.isEmpty()) {
        if (didWithhold) {
            m_context.clearAlert(subject);
        }
        return;
    }
    if (!m_acceptanceWatcher) {
        m_acceptanceWatcher = std::make_unique<platform::PathWatcher>();
        m_acceptanceWatcher->watch(store::toolStampPath(m_context.home()));
        connect(m_acceptanceWatcher.get(), &platform::PathWatcher::mayHaveChanged, this,
                &ToolWatch::followUser);
    }
    m_context.raiseAlert(
        subject, {link::AlertKind::ToolsWithheld, m_server, withheldAlert(m_server, m_reasons.keys())});
}

void ToolWatch::learnStoredTools() {
    const auto snapshot = store::loadToolSnapshot(m_context.database(), m_server).value_or(std::nullopt);
    if (!snapshot) {
        return;
    }
    m_knowsStoredTools = true;
    for (const Tool& tool : snapshot->tools) {
        if (!m_knownTools.contains(tool.name)) {
            m_knownTools.insert(tool.name, {.tool = tool});
        }
    }
}

std::optional<risk::Category> ToolWatch::categoryOf(const QString& tool) {
    if (!m_knowsStoredTools && !m_knownTools.contains(tool)) {
        learnStoredTools();
    }
    const auto known = m_knownTools.find(tool);
    if (known == m_knownTools.end()) {
        return std::nullopt;
    }
    if (!known->category) {
        known->category = risk::classify(known->tool).category;
    }
    return known->category;
}

std::optional<policy::Decision> ToolWatch::vetoOf(const QString& tool) const {
    if (const auto cause = m_unchecked.constFind(tool); cause != m_unchecked.cend()) {
        return policy::Decision{.verdict = policy::Verdict::Deny,
                                .rule = builtin::storeFailure,
                                .message = "This tool could not be checked for changes. " + *cause};
    }
    const auto reason = m_reasons.constFind(tool);
    if (reason == m_reasons.cend()) {
        return std::nullopt;
    }
    return policy::Decision{
        .verdict = policy::Verdict::Deny,
        .rule = builtin::changedTool,
        .message =
            QString("This tool's definition has changed, and %1. It is withheld until the user accepts the "
                    "change, in the Toolsluice app or with 'toolsluice server accept %2' in their own "
                    "terminal.")
                .arg(*reason, m_server)};
}

} // namespace toolsluice::gateway
