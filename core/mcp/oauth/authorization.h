#pragma once

#include "core/base/clock.h"
#include "core/base/result.h"

#include <QStringList>
#include <QUrl>

#include <optional>

namespace toolsluice::mcp::oauth {

/// Our OAuth client at one authorization server.
struct Client {
    QString id;
    /// Empty for a public client.
    QString secret;
    /// If false, the secret goes in an Authorization header.
    bool sendsSecretInBody = false;
    /// Given by the user, not made by dynamic registration.
    bool isPreconfigured = false;
    quint16 redirectPort = 0;

    bool operator==(const Client&) const = default;
};

struct Tokens {
    /// Empty once the sign-in has ended.
    QString access;
    QString refresh;
    /// A little before the access token expires.
    std::optional<Instant> refreshAt;

    bool operator==(const Tokens&) const = default;
};

/// What a sign-in leaves behind: enough to use its tokens and to refresh them. All of it is kept secret.
struct Authorization {
    QString issuer;
    QUrl tokenEndpoint;
    QString resource;
    /// Those asked for, which may be more than were granted.
    QStringList scopes;
    Client client;
    Tokens tokens;

    bool isDue(Instant now) const {
        return !tokens.refresh.isEmpty() && tokens.refreshAt && *tokens.refreshAt <= now;
    }

    bool operator==(const Authorization&) const = default;
};

QString writeAuthorization(const Authorization& authorization);
Result<Authorization> parseAuthorization(const QString& text);

} // namespace toolsluice::mcp::oauth
