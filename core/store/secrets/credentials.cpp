#include "core/store/secrets/credentials.h"

#include "core/platform/background.h"
#include "core/store/secrets/server_secrets.h"
#include "core/store/secrets/token_keeper.h"

#include <QObject>

namespace toolsluice::store {

namespace {

class HomeTokens : public mcp::TokenSource {
public:
    HomeTokens(const Home& home, Clock clock)
        : m_keeper(std::make_shared<TokenKeeper>(home, std::move(clock))) {}

    void token(const QUrl& server, QObject* receiver, Handler handler) override {
        if (const std::optional<QByteArray> known = m_keeper->cachedToken(server)) {
            QMetaObject::invokeMethod(
                receiver, [handler = std::move(handler), token = *known] { handler(token); },
                Qt::QueuedConnection);
        } else {
            platform::inBackground(
                receiver, [keeper = m_keeper, server] { return keeper->token(server); }, std::move(handler));
        }
    }

    void renew(const QUrl& server, const mcp::Challenge& challenge, QObject* receiver,
               Handler handler) override {
        platform::inBackground(
            receiver, [keeper = m_keeper, server, challenge] { return keeper->renew(server, challenge); },
            std::move(handler));
    }

private:
    std::shared_ptr<TokenKeeper> m_keeper;
};

class HomeSecrets : public mcp::SecretSource {
public:
    explicit HomeSecrets(Home home) : m_home(std::move(home)) {}

    Result<mcp::ServerSource> reveal(const mcp::ServerSource& source) const override {
        return revealSecrets(m_home, source);
    }

private:
    Home m_home;
};

} // namespace

mcp::ServerSource withCredentials(mcp::ServerSource source, const Home& home, Clock clock) {
    mcp::credentialsOf(source) = {std::make_shared<HomeSecrets>(home),
                                  std::make_shared<HomeTokens>(home, std::move(clock))};
    return source;
}

} // namespace toolsluice::store
