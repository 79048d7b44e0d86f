#pragma once

#include "core/store/config/home.h"

namespace toolsluice::store {

/// How `toolsluice-keychain read|write|remove ID` exits. The secret is on its stdin or stdout, and the cause
/// of a failure on the last line of its stderr.
enum class KeychainExit { Done = 0, Failure = 2, NotFound = 3, Locked = 4, Absent = 5 };

struct KeychainFailure {
    QString message;
    /// There is no keychain here, as opposed to one that is locked or does not answer.
    bool isAbsent = false;
};

/// Has `toolsluice-keychain` do `action` (read, write or remove), and returns what it printed. It blocks.
/// A program of its own keeps D-Bus and GLib out of every gateway, and can be ended when a keychain hangs.
tl::expected<QByteArray, KeychainFailure> askKeychain(const Home& home, const QString& action,
                                                      const QString& id, const QByteArray& secret = {});

} // namespace toolsluice::store
