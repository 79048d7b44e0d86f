#include "core/mcp/upstream/upstream.h"

#include "core/mcp/remote/remote_upstream.h"
#include "core/mcp/upstream/deferred_upstream.h"
#include "core/mcp/upstream/stdio_upstream.h"
#include "core/mcp/upstream/stored_secrets.h"
#include "core/platform/background.h"
#include "core/sandbox/package_fetch.h"

namespace toolsluice::mcp {

namespace {

/// Reads the stored secrets of a source in the background.
class SecretLoadingUpstream : public DeferredUpstream {
public:
    explicit SecretLoadingUpstream(ServerSource source)
        : DeferredUpstream("the keychain gave its secrets"), m_source(std::move(source)) {}

    void start() override {
        // The store is moved out, so that a secret that looks like a reference is not followed again.
        const auto work = [secrets = std::move(credentialsOf(m_source).secrets), source = m_source] {
            return secrets ? secrets->reveal(source)
                           : failure("This server's stored secrets are out of reach.");
        };
        platform::inBackground(this, work, [this](const Result<ServerSource>& revealed) {
            if (revealed) {
                m_revealed = secretValuesOf(*revealed);
                open(makeUpstream(*revealed));
            } else {
                end(revealed.error().message);
            }
        });
    }

    QStringList revealedSecrets() const override { return m_revealed + DeferredUpstream::revealedSecrets(); }

private:
    ServerSource m_source;
    QStringList m_revealed;
};

/// Downloads the package of a server whose sandbox has no way to.
class FetchingUpstream : public DeferredUpstream {
public:
    FetchingUpstream(CommandSource source, const sandbox::Download& download)
        : DeferredUpstream("its package was fetched"), m_source(std::move(source)), m_fetch(download) {
        connect(&m_fetch, &sandbox::PackageFetch::outputReceived, this, &Upstream::stderrReceived);
        connect(&m_fetch, &sandbox::PackageFetch::finished, this, [this](const std::optional<Error>& error) {
            if (error) {
                end(error->message);
            } else {
                open(std::make_unique<StdioUpstream>(m_source));
            }
        });
    }

    void start() override { m_fetch.start(); }
    QString recentStderr() const override {
        return m_fetch.recentOutput() + DeferredUpstream::recentStderr();
    }

private:
    CommandSource m_source;
    sandbox::PackageFetch m_fetch;
};

} // namespace

std::unique_ptr<Upstream> makeUpstream(const ServerSource& source) {
    if (!secretReferencesIn(source).isEmpty()) {
        return std::make_unique<SecretLoadingUpstream>(source);
    }
    const auto* command = std::get_if<CommandSource>(&source);
    if (command == nullptr) {
        return std::make_unique<RemoteUpstream>(std::get<UrlSource>(source));
    }
    const auto confinement = command->confinement.value_or(nullptr);
    if (const auto download =
            confinement ? sandbox::downloadFor(*confinement, launchOf(*command)) : std::nullopt) {
        return std::make_unique<FetchingUpstream>(*command, *download);
    }
    return std::make_unique<StdioUpstream>(*command);
}

} // namespace toolsluice::mcp
