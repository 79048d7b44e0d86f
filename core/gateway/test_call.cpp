#include "core/gateway/test_call.h"

#include "core/base/text.h"
#include "core/gateway/session.h"
#include "core/json/json.h"
#include "core/mcp/client/client_connection.h"
#include "core/mcp/client/discovery.h"
#include "core/mcp/wire/json_text.h"
#include "core/platform/background.h"
#include "core/store/config/servers.h"

namespace toolsluice::gateway {

namespace {

constexpr qsizetype maxKeptStderrBytes = 4096;

/// Lets a client in this process use a session as if it were the server.
class SessionUpstream : public mcp::Upstream {
public:
    SessionUpstream(Context& context, const SessionOptions& options) : m_session(context, options) {
        const auto deliver = [this](const Outgoing& outgoing) {
            if (const auto message = mcp::scanServerMessage(outgoing.bytes)) {
                QTimer::singleShot(0, this, [this, message] { emit messageReceived(*message); });
            }
        };
        connect(&m_session, &Session::messageForClient, this, deliver);
        connect(&m_session, &Session::serverStderr, this,
                [this](const QByteArray& bytes) { m_stderr = (m_stderr + bytes).right(maxKeptStderrBytes); });
        connect(&m_session, &Session::ended, this, &Upstream::ended, Qt::QueuedConnection);
    }

    Session& session() { return m_session; }

    void start() override {}
    void send(const QByteArray& message) override { m_session.receive(message); }
    qint64 bytesToSend() const override { return 0; }
    void setReadingPaused(bool isPaused) override { m_session.setClientBehind(isPaused); }
    void stop() override { m_session.close(); }
    QString recentStderr() const override { return toQString(m_stderr).trimmed(); }

private:
    Session m_session;
    QByteArray m_stderr;
};

/// Runs the event loop until the handler that `begin` is given is called. Empty if the work is cancelled.
template <typename Value, typename Begin>
std::optional<Value> waitForHandler(Begin begin) {
    const auto value = std::make_shared<std::optional<Value>>();
    begin([value](const Value& result) { *value = result; });
    // The connection has timeouts of its own.
    platform::waitUntil([&] { return value->has_value(); }, std::chrono::milliseconds::max());
    return *value;
}

QString readableText(const Json& result) {
    const Json* content = findMember(result, "content");
    if (content == nullptr || !content->is_array() || content->empty()) {
        const Json* structured = findMember(result, "structuredContent");
        return toQString(prettyJson(structured != nullptr ? *structured : result));
    }
    QStringList parts;
    for (const Json& item : *content) {
        parts << stringMember(item, "text").value_or('[' + stringMember(item, "type").value_or("?") + ']');
    }
    return parts.join('\n');
}

/// One try at the call, in one era.
class TestCallAttempt {
public:
    TestCallAttempt(Context& context, const SessionOptions& options) {
        auto upstream = std::make_unique<SessionUpstream>(context, options);
        QObject::connect(&upstream->session(), &Session::judged, upstream.get(),
                         [this](const engine::Judgement& judgement) { m_judgement = judgement; });
        const auto config = context.config().current();
        const auto approvalTime = config ? (*config)->settings.approvalTime : std::chrono::seconds::zero();
        m_connection = std::make_unique<mcp::ClientConnection>(std::move(upstream),
                                                               mcp::DiscoveryLimits().timeout + approvalTime);
    }

    mcp::ClientConnection::Opened open(mcp::Era era) {
        return waitForHandler<mcp::ClientConnection::Opened>(
                   [&](const auto& handler) { m_connection->open(era, handler); })
            .value_or(cancelled());
    }

    Result<TestCallOutcome> call(const TestCallRequest& request) {
        const QByteArray params =
            R"({"name":)" + mcp::quotedJson(request.tool) + R"(,"arguments":)" + request.arguments + '}';
        const auto reply = waitForHandler<mcp::ClientConnection::Reply>([&](const auto& handler) {
                               m_connection->request("tools/call", params, handler);
                           }).value_or(cancelled());
        if (!m_judgement) {
            return failure(explain(reply ? "The call was not judged." : reply.error().message));
        }
        return TestCallOutcome{.decision = m_judgement->decision,
                               .text = reply ? readableText(**reply) : reply.error().message,
                               .isError = !reply || boolMember(**reply, "isError") == true,
                               .logRowId = m_judgement->logRowId};
    }

    /// Lets the server end by itself, so that what it saves at its exit is not lost.
    void close() {
        waitForHandler<bool>([&](const auto& handler) { m_connection->close([handler] { handler(true); }); });
    }

    Error explain(const QString& cause) const {
        const QString output = m_connection->upstream().recentStderr();
        return {output.isEmpty() ? cause : QString("%1\n\nThe server wrote:\n%2").arg(cause, output)};
    }

private:
    static tl::unexpected<mcp::RequestFailure> cancelled() {
        return tl::unexpected(mcp::RequestFailure{.kind = mcp::RequestFailure::Kind::ServerEnded,
                                                  .message = "The test call was cancelled."});
    }

    std::optional<engine::Judgement> m_judgement;
    std::unique_ptr<mcp::ClientConnection> m_connection;
};

Result<TestCallOutcome> makeTestCall(const store::Home& home, const TestCallRequest& request) {
    const auto arguments = parseJson(request.arguments);
    if (!arguments || !arguments->is_object()) {
        return failure("The arguments must be a JSON object. " +
                       (arguments ? "" : arguments.error().message));
    }
    const auto server = store::readConfig(home).and_then(
        [&](const store::Config& config) { return store::mcpServerNamed(config, request.server); });
    if (!server) {
        return failure(server.error());
    }

    Context context(home);
    const SessionOptions options{.server = server->name,
                                 .grant = request.grant,
                                 .source = server->source,
                                 .front = link::Front::TestCall,
                                 .onServerEnd = OnServerEnd::EndSession};
    std::optional<Error> firstFailure;
    for (const mcp::Era era : {mcp::Era::Legacy, mcp::Era::Modern}) {
        TestCallAttempt attempt(context, options);
        const auto opened = attempt.open(era);
        if (opened) {
            Result<TestCallOutcome> outcome = attempt.call(request);
            attempt.close();
            return outcome;
        }
        firstFailure = firstFailure.value_or(attempt.explain(opened.error().message));
        if (opened.error().kind != mcp::RequestFailure::Kind::ErrorReply) {
            break;
        }
        attempt.close();
    }
    return failure(*firstFailure);
}

} // namespace

TestCall::TestCall(store::Home home, TestCallRequest request, QObject* parent)
    : QObject(parent), m_home(std::move(home)), m_request(std::move(request)) {}

void TestCall::start() {
    platform::inBackground(
        this, [home = m_home, request = m_request] { return makeTestCall(home, request); },
        [this](const Result<TestCallOutcome>& outcome) { emit finished(outcome); });
}

} // namespace toolsluice::gateway
