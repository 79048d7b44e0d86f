#pragma once

#include "core/base/clock.h"
#include "core/mcp/oauth/token_source.h"
#include "core/store/secrets/sign_in_record.h"

#include <QHash>

#include <mutex>

namespace toolsluice::store {

/// Hands out and refreshes one home's tokens, under a lock shared with other processes. It is thread-safe.
class TokenKeeper {
public:
    TokenKeeper(Home home, Clock clock) : m_home(std::move(home)), m_clock(std::move(clock)) {}

    /// What token() would return, if that takes neither the keychain nor the network.
    std::optional<QByteArray> cachedToken(const QUrl& server);

    /// As in mcp::TokenSource, but they block.
    Result<QByteArray> token(const QUrl& server);
    Result<QByteArray> renew(const QUrl& server, const mcp::Challenge& challenge);

private:
    using Authorization = mcp::oauth::Authorization;
    using Step = std::function<Result<>(SignInRecord&, Authorization&)>;

    struct CachedToken {
        mcp::SecretReference secret;
        Authorization authorization;
    };

    Result<QByteArray> tokenAfter(const QUrl& server, const Step& step);
    Result<> refresh(const QUrl& server, SignInRecord& record, Authorization& authorization) const;
    Result<> requireSignIn(const QUrl& server, SignInRecord& record,
                           const mcp::oauth::BearerChallenge& challenge, const QString& cause) const;
    Result<> requireScopes(const QUrl& server, SignInRecord& record,
                           const mcp::oauth::BearerChallenge& challenge, const QStringList& askedFor) const;

    Home m_home;
    Clock m_clock;
    std::mutex m_mutex;
    QHash<QUrl, CachedToken> m_cache;
};

} // namespace toolsluice::store
