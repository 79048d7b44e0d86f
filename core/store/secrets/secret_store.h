#pragma once

#include "core/mcp/upstream/stored_secrets.h"
#include "core/store/config/home.h"

// All of these may block on the keychain, so they are not for the GUI thread.
namespace toolsluice::store {

/// Stores `value` under a new reference: in `place`, or else in the keychain if there is one and in a file
/// if there is none.
Result<mcp::SecretReference> saveSecret(const Home& home, const QString& value,
                                        std::optional<mcp::SecretPlace> place = std::nullopt);

Result<QString> readSecret(const Home& home, const mcp::SecretReference& reference);

/// What cannot be removed is left, since nothing refers to it any more.
void discardSecrets(const Home& home, const QList<mcp::SecretReference>& references);

/// What to tell the user if any of `references` is in a file and not in the keychain. Does not block.
std::optional<QString> secretFileNotice(const Home& home, const QList<mcp::SecretReference>& references);

} // namespace toolsluice::store
