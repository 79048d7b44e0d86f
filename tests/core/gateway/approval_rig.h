#pragma once

#include "tests/core/gateway/session_rig.h"

#include <QPointer>

namespace toolsluice::test {

/// A policy that allows everything, but asks before each call to `tool`, on which it has `checks` too.
inline QByteArray askingPolicy(const QByteArray& tool = "t", const QByteArray& checks = {}) {
    return allowingPolicy(R"("tools":{")" + tool + R"(":{"ask_if":[{"conditions":[]}])" +
                          (checks.isEmpty() ? "" : ",") + checks + "}}");
}

/// A session with the test as the app too, and timers that run only as the test moves the clock.
class ApprovalRig : public SessionRig {
public:
    explicit ApprovalRig(const QByteArray& policy = askingPolicy()) : SessionRig(policy) {
        context.setTimer([this](Duration delay, QObject* owner, std::function<void()> action) {
            m_timers.push_back({time.now() + delay, owner, std::move(action)});
        });
        startApp();
    }

    void startApp() {
        app = std::make_unique<link::AppListener>(home());
        app->listen().value();
    }

    /// Sends the call and waits for its prompt.
    link::HeldCall hold(const QByteArray& line) {
        const std::size_t before = app->heldCalls().size();
        send(line);
        if (!eventually([&] { return app->heldCalls().size() > before; })) {
            qFatal("The call was not held.");
        }
        return app->heldCalls().back();
    }

    [[nodiscard]] bool promptsGo() const {
        return eventually([&] { return app->heldCalls().empty(); });
    }

    void pass(Duration step) {
        time.advance(step);
        for (const Pending& timer : std::exchange(m_timers, {})) {
            if (timer.due > time.now()) {
                m_timers.push_back(timer);
            } else if (timer.owner) {
                timer.action();
            }
        }
    }

    std::unique_ptr<link::AppListener> app;

private:
    struct Pending {
        Instant due;
        QPointer<QObject> owner;
        std::function<void()> action;
    };

    std::vector<Pending> m_timers;
};

} // namespace toolsluice::test
