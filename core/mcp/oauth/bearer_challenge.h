#pragma once

#include <QStringList>

#include <optional>

namespace toolsluice::mcp::oauth {

struct BearerChallenge {
    QString error;
    QString resourceMetadata;
    QStringList scopes;
};

/// The Bearer part of a WWW-Authenticate header. Nothing if it offers only other schemes; a server that
/// names no scheme at all may still mean OAuth.
std::optional<BearerChallenge> parseBearerChallenge(const QByteArray& header);

/// `first`, then what only `second` has.
QStringList unionOf(const QStringList& first, const QStringList& second);

} // namespace toolsluice::mcp::oauth
