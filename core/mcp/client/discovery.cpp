#include "core/mcp/client/discovery.h"

#include "core/base/text.h"
#include "core/json/json.h"
#include "core/mcp/client/tool_lister.h"
#include "core/mcp/wire/json_text.h"
#include "core/platform/diagnostics.h"

#include <QEventLoop>

namespace toolsluice::mcp {

namespace {

/// Each as a gateway would read it, so that the two never see a change between them.
std::vector<Tool> firstOfEachName(const std::vector<Tool>& tools) {
    std::vector<Tool> unique;
    QSet<QString> names;
    for (const Tool& tool : tools) {
        if (!names.contains(tool.name)) {
            names.insert(tool.name);
            unique.push_back(toolInEntry(compactJson(*tool.definition)).value_or(tool));
        }
    }
    return unique;
}

} // namespace

Discovery::Discovery(ServerSource source, DiscoveryLimits limits, QObject* parent)
    : QObject(parent), m_source(std::move(source)), m_limits(limits) {}

void Discovery::start() {
    m_legacyFailure.reset();
    m_server = {};
    m_lister = ToolLister(m_limits.maxPages);
    // Legacy first: most servers speak it, and some of those never answer a method that they do not know.
    connectIn(Era::Legacy);
}

void Discovery::cancel() {
    m_connection.reset();
}

void Discovery::connectIn(Era era) {
    std::unique_ptr<Upstream> upstream = makeUpstream(m_source);
    connect(upstream.get(), &Upstream::hostRefused, this, &Discovery::hostRefused);
    m_connection = std::make_unique<ClientConnection>(std::move(upstream), m_limits.timeout);
    m_connection->open(era, [this, era](const ClientConnection::Opened& opened) {
        if (opened) {
            m_legacyFailure.reset();
            m_server.info = *opened;
            requestPage();
        } else {
            handleUnopened(era, opened.error());
        }
    });
}

void Discovery::handleUnopened(Era era, const RequestFailure& failure) {
    if (signInFor(failure) == SignIn::Needed) {
        m_legacyFailure.reset();
        finish(failure.message, SignIn::Needed);
        return;
    }
    if (era == Era::Modern && failure.code == static_cast<int>(ErrorCode::UnsupportedVersion)) {
        m_legacyFailure.reset();
        finish(QString(
                   "The server speaks no revision of MCP that Toolsluice knows, which are those up to %1. %2")
                   .arg(modernVersion, failure.message));
        return;
    }
    if (era == Era::Modern || failure.kind == RequestFailure::Kind::TimedOut) {
        finish(failure.message);
        return;
    }
    // A new process, since a strict server exits on a message of the other era, and some lock to the first.
    m_connection->close([this, failure] {
        const bool saysItIsModern = failure.code == static_cast<int>(ErrorCode::UnsupportedVersion);
        if (!saysItIsModern) {
            m_legacyFailure = DiscoveryFailure{failure.message, m_connection->upstream().recentStderr()};
        }
        qCDebug(gatewayLog).noquote() << "The handshake failed. Trying again with MCP" << modernVersion;
        connectIn(Era::Modern);
    });
}

void Discovery::requestPage() {
    const QByteArray& cursor = m_lister.cursor();
    m_connection->request("tools/list", cursor.isEmpty() ? "{}" : withValueAt("{}", {"cursor"}, cursor),
                          [this](const ClientConnection::Reply& page) { handlePage(page); });
}

void Discovery::handlePage(const ClientConnection::Reply& page) {
    if (!page) {
        const bool hasNoTools = !m_server.info.offersTools && m_lister.cursor().isEmpty() &&
                                page.error().code == static_cast<int>(ErrorCode::MethodNotFound);
        finish(hasNoTools ? std::nullopt : std::optional(page.error().message), signInFor(page.error()));
        return;
    }
    const auto tools = readToolList(**page);
    if (!tools) {
        finish(QString("The server's tool list cannot be read: %1.").arg(tools.error().message));
        return;
    }
    const Json* cursor = findMember(**page, "nextCursor");
    switch (m_lister.addPage(cursor != nullptr ? compactJson(*cursor) : QByteArray(), *tools)) {
    case ToolLister::Status::MorePages:
        requestPage();
        break;
    case ToolLister::Status::Complete:
        m_server.tools = firstOfEachName(m_lister.tools());
        finish(std::nullopt);
        break;
    case ToolLister::Status::Circular:
        finish("The server's tool list never ends: it gave the same cursor twice.");
        break;
    case ToolLister::Status::TooManyPages:
        finish(QString("The server's tool list has more than %1 pages.").arg(m_limits.maxPages));
        break;
    }
    emit progressed(m_lister.nameCount());
}

Discovery::SignIn Discovery::signInFor(const RequestFailure& failure) const {
    const bool isAsked = failure.code == static_cast<int>(ErrorCode::SignInNeeded);
    return isAsked && std::holds_alternative<UrlSource>(m_source) ? SignIn::Needed : SignIn::NotNeeded;
}

void Discovery::finish(const std::optional<QString>& problem, SignIn signIn) {
    // After the server's end, so that it has had time to clean up and its stderr is whole.
    m_connection->close([this, problem, signIn] {
        DiscoveryOutcome outcome = std::move(m_server);
        if (problem) {
            outcome = tl::unexpected(m_legacyFailure.value_or(DiscoveryFailure{
                *problem, m_connection->upstream().recentStderr(), signIn == SignIn::Needed}));
        }
        m_connection.reset();
        emit finished(outcome);
    });
}

Result<DiscoveredServer> discoverBlocking(const ServerSource& source, DiscoveryLimits limits) {
    QEventLoop loop;
    Discovery discovery(source, limits);
    DiscoveryOutcome outcome = tl::unexpected(DiscoveryFailure{"Discovery was interrupted.", {}});
    QObject::connect(&discovery, &Discovery::finished, &loop, [&](const DiscoveryOutcome& finished) {
        outcome = finished;
        loop.quit();
    });
    QStringList refusals;
    QObject::connect(&discovery, &Discovery::hostRefused, &loop, [&](const sandbox::Refusal& refusal) {
        constexpr qsizetype mostShown = 5;
        if (refusals.size() < mostShown && !refusals.contains('\n' + refusal.message())) {
            refusals << '\n' + refusal.message();
        }
    });
    discovery.start();
    loop.exec();
    if (outcome) {
        return std::move(*outcome);
    }
    const QString output = visibleText(outcome.error().serverStderr.trimmed(), LineBreaks::Keep);
    return failure(outcome.error().cause + refusals.join(QString()) +
                   (output.isEmpty() ? QString() : "\nThe server printed:\n" + output));
}

} // namespace toolsluice::mcp
