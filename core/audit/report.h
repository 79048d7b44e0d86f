#pragma once

#include "core/audit/sandbox_state.h"
#include "core/policy/model/policy.h"
#include "core/risk/badge.h"

// What an audit finds. Every text may quote a server or a config, so show it as plain text.
namespace toolsluice::audit {

/// A change to one policy file. Nothing has been written.
struct PolicyEdit {
    /// Empty for machine.json.
    QString server;
    /// Empty if the server has no policy yet.
    QString path;
    /// Nothing if the file is missing or cannot be read.
    std::optional<policy::Policy> before;
    policy::Policy after;
    /// It creates machine.json, without which every call was left to the other layers.
    bool startsFromBlank = false;

    bool operator==(const PolicyEdit&) const = default;
};

enum class FixKind {
    /// Save `edits`.
    EditPolicies,
    /// Protect the entries for `server` in the client's config at `path`.
    ProtectEntry,
    /// Install or update the hook for the built-in `server`, which need not have been added yet.
    InstallHook,
    /// End observe mode for `grant` on `server`.
    StopObserving,
    /// Start `server` and list its tools.
    ListTools,
    /// Show the changed and new tools of `server`.
    ReviewChanges,
    /// The user must decide: show the policy at `path` of `server`, or with no server machine.json.
    OpenPolicy,
    /// The same, on its guardrails.
    OpenGuardrails,
    /// The same, on its sandbox.
    OpenSandbox,
    /// The same, and try the server in a sandbox in order to turn that on.
    TurnOnSandbox,
    /// The user must decide: show the clients' configs.
    OpenClients,
};

struct Fix {
    FixKind kind = FixKind::OpenClients;
    /// For a button, such as "Allow only SELECT".
    QString label;
    QString server;
    QString path;
    QString grant;
    std::vector<PolicyEdit> edits;
    /// The edits bring a policy without guardrails up to today's recommended one.
    bool isUpdate = false;
    /// A command line that makes the fix without the app. Most fixes have none.
    QString command;

    bool operator==(const Fix&) const = default;
};

struct Finding {
    /// High means that a call can do lasting harm unasked. None is Critical.
    risk::Severity severity = risk::Severity::Low;
    /// A server's name, the first if it is about several, or a client's id.
    QString subject;
    /// The subject as people call it. `text` starts with it.
    QString name;
    QString text;
    Fix fix;

    bool operator==(const Finding&) const = default;
};

/// A shorter log says too little of which tools are needed.
inline constexpr std::chrono::days minLoggedTime{7};

/// The tools that agents see and have not called, as far as the log knows.
struct UnusedTools {
    QStringList names;
    qint64 tokens = 0;
    /// The time of the server's first call in the log.
    Instant since;
    /// These hide them.
    std::vector<PolicyEdit> edits;

    bool operator==(const UnusedTools&) const = default;
};

struct ServerSummary {
    QString name;
    /// Whether Toolsluice has a page for it. If not, it was never added.
    bool isKnown = false;
    /// The name of the client whose own tools it stands for. Empty for an MCP server.
    QString builtInOf;
    /// The names of the clients that use it.
    QStringList clients;
    /// The widest that any client has.
    Reach reach;
    /// The worst that any client has. Nothing for a server that is not started here.
    std::optional<SandboxState> sandbox;
    /// A policy that has that state. Empty for the server's own.
    QString sandboxPolicy;
    /// Of the tools that agents see. Nothing while they are not known, and for a client's own.
    std::optional<qint64> toolCount;
    /// What their definitions take of the agent's context.
    qint64 tokens = 0;
    /// Nothing if every tool was called, or none.
    std::optional<UnusedTools> unused;

    bool isBuiltIn() const { return !builtInOf.isEmpty(); }
    /// What its row is called.
    const QString& title() const { return isBuiltIn() ? builtInOf : name; }

    bool operator==(const ServerSummary&) const = default;
};

struct Report {
    /// Worst first.
    std::vector<Finding> findings;
    /// Clients' built-in tools come last.
    std::vector<ServerSummary> servers;

    bool operator==(const Report&) const = default;
};

/// "3 clients · 5 servers · 93 tools". Built-in tools count as their client, and as no server.
QString summaryOf(const Report& report);
/// "Cursor, Codex", or "Its built-in tools". Empty if no client uses the server.
QString describeUsers(const ServerSummary& server);
/// "0.4k", "10k"
QString describeTokens(qint64 tokens);
/// The findings and the table of servers.
QString toMarkdown(const Report& report, Instant now);

} // namespace toolsluice::audit
