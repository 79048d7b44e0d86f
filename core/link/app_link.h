#pragma once

#include "core/link/notices.h"
#include "core/store/config/home.h"

#include <QHash>
#include <QMap>
#include <QObject>
#include <QTimer>

#include <map>
#include <memory>
#include <optional>
#include <set>

class QFileSystemWatcher;
class QLocalServer;
class QLocalSocket;
class QLockFile;

namespace toolsluice::link {

/// The app's end of the link: hears from every gateway of this home, its own included.
class AppListener : public QObject {
    Q_OBJECT

public:
    static constexpr std::size_t maxHeldCalls = 50;

    enum class Launch {
        First,
        /// Another app has this home, and was asked to raise its window.
        Second,
    };

    explicit AppListener(store::Home home, QObject* parent = nullptr);
    ~AppListener() override;

    /// Also the single-instance lock. What a crashed app left behind is replaced.
    Result<Launch> listen();

    std::vector<LiveSession> liveSessions() const;
    /// The latest that any gateway has said of `server` since the app started.
    std::optional<ServerStatus> serverStatus(const QString& server) const;

    /// The calls that wait for a person, oldest first.
    const std::vector<HeldCall>& heldCalls() const { return m_heldCalls; }
    /// Null if that call no longer waits. Valid until heldCallsChanged().
    const HeldCall* findHeldCall(qint64 logRowId) const;
    /// Does nothing if that call no longer waits.
    void answer(qint64 logRowId, Answer answer, const QString& reason = {});

signals:
    /// Rows were added to the log, or had their outcome filled in. A few times a second at most, per gateway.
    void logChanged();
    void callBlocked(const toolsluice::link::BlockedCall& call);
    void alertRaised(const toolsluice::link::Alert& alert);
    void liveSessionsChanged();
    void serverStatusChanged(const toolsluice::link::ServerStatus& status);
    void raiseRequested();
    void callHeld(const toolsluice::link::HeldCall& call);
    void heldCallsChanged();
    /// Its gateway ended without a word, so its row is still waiting.
    void heldCallAbandoned(qint64 logRowId);

private:
    void accept(QLocalSocket* socket);
    void handle(QLocalSocket* sender, const Notice& notice);
    void addHeldCall(QLocalSocket* sender, const HeldCall& call);
    void removeHeldCall(qint64 logRowId);
    void forget(QLocalSocket* socket);

    store::Home m_home;
    std::unique_ptr<QLockFile> m_lock;
    std::unique_ptr<QLocalServer> m_server;
    std::map<const QLocalSocket*, std::vector<LiveSession>> m_sessions;
    std::vector<HeldCall> m_heldCalls;
    QHash<qint64, QLocalSocket*> m_holders;
    std::map<QString, ServerStatus> m_serverStatuses;
};

/// A gateway's end of the link. It never waits: notices are gathered and sent a moment later, and are dropped
/// while no app runs. An app that starts later learns of the live sessions, their servers and every standing
/// alert.
class AppLink : public QObject {
    Q_OBJECT

public:
    enum class Reach {
        AnyLaterApp,
        /// For a process that ends at once: closing a watch on the folder would take longer than its work.
        RunningApp,
    };

    explicit AppLink(const store::Home& home, Reach reach = Reach::AnyLaterApp);
    ~AppLink() override;

    void announceLogChange();
    void announce(const BlockedCall& call);
    /// Replaces the last status of the same server.
    void announce(const ServerStatus& status);
    /// `alert` stands for `subject`, such as a file, until it is cleared. False if it stands already.
    bool raiseAlert(const QString& subject, const Alert& alert);
    void clearAlert(const QString& subject) { m_standingAlerts.remove(subject); }
    void addSession(const LiveSession& session);
    void removeSession(const QString& id);

    /// Puts the call before the user, at once. False if no app runs.
    bool ask(const HeldCall& call);
    void stopAsking(qint64 logRowId);

signals:
    /// Only ever from the socket that this link opened to the app.
    void answered(const toolsluice::link::HoldAnswer& answer);
    void appLost();

private:
    struct Unsent {
        bool logChange = false;
        bool sessions = false;
        /// One for each client and tool, the latest last.
        std::vector<BlockedCall> blocked;
        QMap<QString, Alert> alerts;
        std::set<QString> serverStatuses;
    };

    void reachApp();
    void greet();
    void readAnswers();
    bool sendNow(const Notice& notice);
    void flushSoon();
    void flush();

    QString m_socketPath;
    std::unique_ptr<QLocalSocket> m_socket;
    std::unique_ptr<QFileSystemWatcher> m_folderWatcher;
    QTimer m_flushTimer;
    std::vector<LiveSession> m_sessions;
    QMap<QString, Alert> m_standingAlerts;
    std::map<QString, ServerStatus> m_serverStatuses;
    Unsent m_unsent;
};

} // namespace toolsluice::link
