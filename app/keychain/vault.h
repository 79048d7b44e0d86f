#pragma once

#include "core/store/secrets/keychain.h"

// The system's store of secrets.
namespace toolsluice::vault {

constexpr const char* service = "Toolsluice";

struct Outcome {
    store::KeychainExit exit = store::KeychainExit::Done;
    /// The secret that was read, or the cause of a failure.
    QByteArray text;
};

Outcome read(const QString& id);
Outcome write(const QString& id, const QByteArray& secret);
Outcome remove(const QString& id);

} // namespace toolsluice::vault
