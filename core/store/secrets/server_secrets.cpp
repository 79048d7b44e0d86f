#include "core/store/secrets/server_secrets.h"

#include "core/detect/secrets.h"
#include "core/mcp/oauth/metadata.h"
#include "core/store/secrets/secret_store.h"
#include "core/store/secrets/sign_in.h"

namespace toolsluice::store {

namespace {

QStringList namesOfPlainSecrets(mcp::ServerSource& source) {
    const bool areHeaders = std::holds_alternative<mcp::UrlSource>(source);
    const QMap<QString, QString>& values = mcp::sensitiveValuesOf(source);
    QStringList names;
    for (auto entry = values.begin(); entry != values.end(); ++entry) {
        if (!entry->isEmpty() && !mcp::SecretReference::parse(*entry) &&
            (areHeaders || detect::looksSecret(entry.key(), *entry))) {
            names << entry.key();
        }
    }
    return names;
}

QString signInKeyOf(const mcp::ServerSource& source) {
    const auto* remote = std::get_if<mcp::UrlSource>(&source);
    return remote != nullptr ? mcp::oauth::canonicalUrl(remote->url) : QString();
}

} // namespace

Result<> saveWithoutSecrets(const Home& home, mcp::ServerSource source,
                            const std::function<Result<>(const mcp::ServerSource&)>& save) {
    QList<mcp::SecretReference> made;
    Result<> outcome;
    for (const QString& name : namesOfPlainSecrets(source)) {
        QString& value = mcp::sensitiveValuesOf(source)[name];
        outcome = outcome.and_then([&] { return saveSecret(home, value); })
                      .map([&](const mcp::SecretReference& reference) {
                          made << reference;
                          value = reference.text();
                      });
    }
    outcome = outcome.and_then([&] { return save(source); });
    if (!outcome) {
        discardSecrets(home, made);
    }
    return outcome;
}

Result<mcp::ServerSource> revealSecrets(const Home& home, mcp::ServerSource source) {
    QMap<QString, QString>& values = mcp::sensitiveValuesOf(source);
    for (auto entry = values.begin(); entry != values.end(); ++entry) {
        if (const auto reference = mcp::SecretReference::parse(*entry)) {
            const Result<QString> secret = readSecret(home, *reference);
            if (!secret) {
                return failure(
                    QString("The value of %1 is not available. %2").arg(entry.key(), secret.error().message));
            }
            *entry = *secret;
        }
    }
    return source;
}

void releaseSecrets(const Home& home, const mcp::ServerSource& former) {
    const Result<Config> config = readConfig(home);
    if (!config) {
        return;
    }
    QList<mcp::SecretReference> unused = mcp::secretReferencesIn(former);
    QStringList urlsInUse;
    for (const auto* servers : {&config->servers, &config->unregistered}) {
        for (const Server& server : *servers) {
            for (const mcp::SecretReference& used : mcp::secretReferencesIn(server.source)) {
                unused.removeAll(used);
            }
            urlsInUse << signInKeyOf(server.source);
        }
    }
    discardSecrets(home, unused);
    const auto* remote = std::get_if<mcp::UrlSource>(&former);
    if (remote != nullptr && !urlsInUse.contains(signInKeyOf(former))) {
        // The server is gone either way, and `server logout` can try again.
        std::ignore = signOut(home, remote->url);
    }
}

std::optional<QString> serverSecretsNotice(const Home& home, const QString& server) {
    const Result<Config> config = readConfig(home);
    const Server* stored = config ? config->findServer(server) : nullptr;
    return stored != nullptr ? secretFileNotice(home, mcp::secretReferencesIn(stored->source)) : std::nullopt;
}

} // namespace toolsluice::store
