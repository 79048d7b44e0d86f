#pragma once

#include "core/mcp/oauth/authorization.h"
#include "core/mcp/oauth/bearer_challenge.h"

namespace toolsluice::mcp::oauth {

/// Where the browser comes back to for a preconfigured client, whose redirect URI is registered beforehand.
constexpr quint16 usualRedirectPort = 7584;

struct SignInRequest {
    QUrl server;
    /// A client that the user has registered. With none, an earlier one is used, or a new one registered.
    std::optional<Client> client;
    /// Shows the page at which the user signs in.
    std::function<void(const QUrl&)> openPage;
};

/// What is known from before.
struct SignInHistory {
    std::optional<Authorization> earlier;
    /// What the server has asked for in refusing requests.
    std::optional<BearerChallenge> challenge;
    /// The authorization server may have forgotten the client, which only the browser would show.
    bool lastTryFailed = false;
};

struct SignInFailure {
    QString message;
    /// The user must register a client and give its id.
    bool needsClient = false;
};

using SignInOutcome = tl::expected<Authorization, SignInFailure>;

/// The authorization code flow, from discovery to tokens. It blocks until the user is done, or the background
/// work is cancelled.
SignInOutcome authorizeInBrowser(const SignInRequest& request, const SignInHistory& history,
                                 const Clock& clock);

} // namespace toolsluice::mcp::oauth
