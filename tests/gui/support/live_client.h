#pragma once

#include "tests/support/harness.h"

#include <QProcess>

namespace toolsluice::test {

/// The client of a real `toolsluice run`, which stays open between its calls.
class LiveClient {
public:
    LiveClient(const Scratch& scratch, const QString& server, const QString& grant);
    /// `options` are those of `run`, and `folder` is where it starts.
    LiveClient(const Scratch& scratch, const QStringList& options, const QString& folder = {});
    ~LiveClient();
    Q_DISABLE_COPY_MOVE(LiveClient)

    /// Returns the request's id at once. `arguments` is JSON written with ' for ".
    int send(const QString& tool, QByteArray arguments = "{}");
    int request(const char* method, const Json& parameters);
    void cancel(int id);
    bool hasReply(int id);
    /// Waits for it.
    QString reply(int id);
    void kill() { m_process.kill(); }

private:
    QProcess m_process;
    int m_lastId = 0;
    QMap<int, QString> m_replies;
};

} // namespace toolsluice::test
