#include "core/store/secrets/sign_in.h"

#include "core/store/secrets/secret_store.h"
#include "core/store/secrets/sign_in_record.h"

#include <QFileInfo>

namespace toolsluice::store {

namespace {

Result<mcp::oauth::SignInHistory> beginSignIn(const Home& home, const QUrl& server) {
    mcp::oauth::SignInHistory history;
    return editSignInRecord(home, server,
                            [&](SignInRecord& record) {
                                // Unreadable tokens are ignored, so that signing in again replaces them.
                                history = {.earlier = authorizationIn(home, record).value_or(std::nullopt),
                                           .challenge = record.challenge,
                                           .lastTryFailed = std::exchange(record.lastTryFailed, true)};
                                return Result<>();
                            })
        .map([&] { return history; });
}

Result<SignedIn> completeSignIn(const Home& home, const QUrl& server, const mcp::oauth::Authorization& made) {
    return saveSecret(home, mcp::oauth::writeAuthorization(made))
        .and_then([&](const mcp::SecretReference& secret) {
            return editSignInRecord(home, server,
                                    [&](SignInRecord& record) {
                                        record = {.secret = secret};
                                        return Result<>();
                                    })
                .map([&] { return SignedIn{secretFileNotice(home, {secret})}; });
        });
}

} // namespace

SignInOutcome signIn(const Home& home, const mcp::oauth::SignInRequest& request, const Clock& clock) {
    const auto asFailure = [](const Error& error) { return mcp::oauth::SignInFailure{error.message}; };
    return beginSignIn(home, request.server)
        .map_error(asFailure)
        .and_then([&](const mcp::oauth::SignInHistory& history) {
            return mcp::oauth::authorizeInBrowser(request, history, clock);
        })
        .and_then([&](const mcp::oauth::Authorization& made) {
            return completeSignIn(home, request.server, made).map_error(asFailure);
        });
}

Result<> signOut(const Home& home, const QUrl& server) {
    if (!QFileInfo::exists(signInsFolder(home))) {
        return {};
    }
    return editSignInRecord(home, server, [](SignInRecord& record) {
        record = {};
        return Result<>();
    });
}

bool needsSignIn(const Home& home, const mcp::ServerSource& source, Instant since) {
    const auto* remote = std::get_if<mcp::UrlSource>(&source);
    if (remote == nullptr || remote->hasAuthorizationHeader()) {
        return false;
    }
    return readSignInRecord(home, remote->url).neededAt >= since;
}

Result<> dismissSignIn(const Home& home, const mcp::ServerSource& source) {
    if (!needsSignIn(home, source)) {
        return {};
    }
    return editSignInRecord(home, std::get<mcp::UrlSource>(source).url, [](SignInRecord& record) {
        record.neededAt.reset();
        return Result<>();
    });
}

} // namespace toolsluice::store
