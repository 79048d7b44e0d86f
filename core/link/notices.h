#pragma once

#include "core/base/result.h"
#include "core/link/held_call.h"

#include <QByteArray>
#include <QMetaType>
#include <QString>

#include <variant>
#include <vector>

namespace toolsluice::link {

/// How a client reaches the gateway.
enum class Front { Stdio, Http, TestCall, Hook };

struct LiveSession {
    /// As in the log's `session` column.
    QString id;
    QString server;
    QString grant;
    Front front = Front::Stdio;

    bool operator==(const LiveSession&) const = default;
};

/// The latest of a burst of blocked calls. `tool` and `message` may hold untrusted text.
struct BlockedCall {
    /// 0 if the call could not be logged.
    qint64 logRowId = 0;
    QString server;
    QString grant;
    /// The tool, or else the method.
    QString tool;
    QString message;
    Front front = Front::Stdio;
    /// How many calls this notice stands for.
    int count = 1;
    QString rule;

    bool operator==(const BlockedCall&) const = default;
};

enum class AlertKind {
    /// Also one from a gateway of another version, whose kind is not known here.
    Other,
    BrokenConfig,
    BrokenPolicy,
    PolicyNotWritten,
    LogNotWritten,
    ToolsNotSaved,
    ToolsWithheld,
    /// By an edit outside the app, which raises this itself.
    PolicyLoosened,
};

/// Something that the user should put right, such as a policy that stopped parsing.
struct Alert {
    AlertKind kind = AlertKind::Other;
    QString server;
    QString message;
    /// The kind of the error behind it.
    ErrorKind cause = ErrorKind::Other;

    bool operator==(const Alert&) const = default;
};

enum class ServerState {
    Running,
    /// It ended by itself, and the session's next request starts it again.
    Restarting,
    /// It ended by itself, and took the session with it or never worked.
    Failed,
    /// The gateway ended it.
    Stopped,
    /// It is remote, and the last request did not get through.
    Unreachable,
};

QString nameOf(ServerState state);

/// The latest state of a session's server. `cause` and `recentStderr` may hold untrusted text.
struct ServerStatus {
    LiveSession session;
    ServerState state = ServerState::Running;
    /// Why it last ended by itself or was out of reach, even if it runs again.
    QString cause;
    QByteArray recentStderr;

    bool operator==(const ServerStatus&) const = default;
};

/// Rows were added to the log, or had their outcome filled in.
struct LogChanged {
    bool operator==(const LogChanged&) const = default;
};

/// All of the sender's sessions; replaces its last list.
struct SessionList {
    std::vector<LiveSession> sessions;

    bool operator==(const SessionList&) const = default;
};

struct RaiseWindow {
    bool operator==(const RaiseWindow&) const = default;
};

/// The call no longer waits, so its prompt must go.
struct HoldEnded {
    qint64 logRowId = 0;

    bool operator==(const HoldEnded&) const = default;
};

/// The one notice that goes from the app to a gateway. The app ignores one that it is sent.
struct HoldAnswer {
    qint64 logRowId = 0;
    Answer answer = Answer::Deny;
    /// What the user tells the agent of a denial, or empty.
    QString reason;

    bool operator==(const HoldAnswer&) const = default;
};

/// What another process and the app tell each other.
using Notice = std::variant<LogChanged, BlockedCall, Alert, SessionList, ServerStatus, RaiseWindow, HeldCall,
                            HoldEnded, HoldAnswer>;

/// One line of JSON, with its line feed.
QByteArray encodeNotice(const Notice& notice);
/// Fails on a kind that this version does not know, which the reader should skip.
Result<Notice> decodeNotice(QByteArrayView line);

} // namespace toolsluice::link

Q_DECLARE_METATYPE(toolsluice::link::BlockedCall)
Q_DECLARE_METATYPE(toolsluice::link::Alert)
Q_DECLARE_METATYPE(toolsluice::link::ServerStatus)
