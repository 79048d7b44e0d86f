#pragma once

#include "core/gateway/session.h"
#include "core/store/log/log_row.h"
#include "tests/support/harness.h"

namespace toolsluice::test {

constexpr const char* allowAllPolicy = R"({"version":"1","default":"allow"})";

/// A policy that allows everything, and has `members` too.
QByteArray allowingPolicy(const QByteArray& members);
/// A policy that allows everything, but `tool` only `max` times a minute.
QByteArray limitingPolicy(const QByteArray& tool, int max, const QByteArray& scope = "grant");

/// `members` are those of `params`, without braces.
QByteArray requestLine(int id, const QByteArray& method, const QByteArray& members = {});
QByteArray callLine(int id, const QByteArray& tool, const QByteArray& members = {});
QByteArray initializeLine(int id, const QByteArray& version = "2025-11-25");
QByteArray cancelLine(int id);
/// The `_meta` member that makes a request modern.
QByteArray modernMeta();

/// A home in which scripted_server.mjs is registered as "scripted".
class ScriptedHome {
public:
    /// With an empty `policy`, the server has none.
    explicit ScriptedHome(const QByteArray& policy = allowAllPolicy);

    const Scratch& scratch() const { return m_scratch; }
    store::Home home() const { return store::Home::at(m_scratch.home()); }
    mcp::CommandSource source() const;
    QString policyPath() const { return m_scratch.path("policy.json"); }
    void setPolicy(const QByteArray& policy) const { m_scratch.write("policy.json", policy); }

    /// The lines that the server has read, across restarts, that hold `part`.
    QByteArrayList heard(const QByteArray& part = {}) const;
    /// Oldest first.
    std::vector<store::LogRow> log() const;

private:
    Scratch m_scratch;
};

/// A session on the scripted server, with the test as its client. A request's exchange is its id.
class SessionRig : public ScriptedHome {
public:
    explicit SessionRig(const QByteArray& policy = allowAllPolicy,
                        gateway::OnServerEnd onServerEnd = gateway::OnServerEnd::Restart);

    /// With the outcomes that are still being gathered.
    std::vector<store::LogRow> log() {
        context.flushOutcomes();
        return ScriptedHome::log();
    }

    /// Replaces the session with a new one.
    void reconnect(const QString& grant = "default");
    void send(const QByteArray& line);
    /// Sends `line` and waits for what ends its exchange.
    QByteArray ask(const QByteArray& line);
    QByteArray awaitReply(gateway::Exchange exchange);
    /// Waits for a message of this kind that holds `part`, and takes it out of `received`.
    gateway::Outgoing await(gateway::Outgoing::Kind kind, const QByteArray& part);
    void shakeHands(const QByteArray& version = "2025-11-25");

    /// For the next reconnect(). With none, a call is judged at once and the server hears only the test.
    std::optional<std::chrono::milliseconds> listingTimeout;
    ManualClock time;
    gateway::Context context;
    std::vector<gateway::Outgoing> received;
    std::vector<gateway::Exchange> abandoned;
    std::vector<link::Alert> alerts;
    std::unique_ptr<gateway::Session> session;

private:
    gateway::Outgoing take(const std::function<bool(const gateway::Outgoing&)>& matches);

    gateway::OnServerEnd m_onServerEnd;
};

} // namespace toolsluice::test
