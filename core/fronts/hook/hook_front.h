#pragma once

#include "core/clients/known_clients.h"
#include "core/engine/storage.h"

#include <QProcessEnvironment>

// The front for a client's own tools. One process judges one call, and the client runs it.
namespace toolsluice::hook {

/// A hold ends this long after the hook started, at the latest. Qwen Code runs the call after a minute.
constexpr std::chrono::seconds longestHold{50};

/// Who started the hook, and where.
struct Caller {
    /// It must have a hook form.
    const clients::Client* client = nullptr;
    QProcessEnvironment environment;
    QString workingFolder;
    /// See platform::clientProcess().
    QString process;
};

struct Answer {
    /// For stdout. Empty if nothing is to be printed.
    QByteArray output;
    /// What the user should put right, a line each.
    QStringList alerts;
};

/// Judges and logs the event, and waits for a person if a rule asks. An error means that the call could not
/// be judged, and must be blocked. Input that could not be read is logged as refused.
Result<Answer> answerEvent(engine::Storage& storage, const Caller& caller, const Result<QByteArray>& input);

} // namespace toolsluice::hook
