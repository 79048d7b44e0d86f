#pragma once

#include "core/base/result.h"
#include "core/policy/eval/evaluate.h"
#include "core/store/config/home.h"

#include <QObject>

#include <memory>

namespace toolsluice::gateway {

constexpr QLatin1String testCallGrant("Test call");

struct TestCallRequest {
    /// The name of a registered server.
    QString server;
    QString tool;
    /// The text of a JSON object.
    QByteArray arguments = "{}";
    /// Its policy and its limits apply. A label that is no grant's gets the server's policy.
    QString grant = testCallGrant;
};

struct TestCallOutcome {
    /// An Ask was not approved.
    policy::Decision decision;
    /// What an agent would read: the result's text, the denial or the server's error. Untrusted text.
    QString text;
    /// The call was blocked, or it was let through and failed.
    bool isError = false;
    /// 0 if the call could not be logged.
    qint64 logRowId = 0;

    /// Qt needs it for a signal's argument.
    bool operator==(const TestCallOutcome& other) const {
        return logRowId == other.logRowId && text == other.text && isError == other.isError;
    }
};

/// Sends one call through a real session to the real server, in the background. Destroying it cancels.
class TestCall : public QObject {
    Q_OBJECT

public:
    TestCall(store::Home home, TestCallRequest request, QObject* parent = nullptr);

    /// Call it once.
    void start();

signals:
    /// Once, from the event loop. An error means that the call was never judged, as when the server does not
    /// start; it holds the server's stderr. The slot may destroy the TestCall.
    void finished(const toolsluice::Result<toolsluice::gateway::TestCallOutcome>& outcome);

private:
    store::Home m_home;
    TestCallRequest m_request;
};

} // namespace toolsluice::gateway
