#pragma once

#include "core/store/config/home.h"

namespace toolsluice::store {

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
