#pragma once

#include "tests/core/mcp/fixture_servers.h"

#include <QProcess>

namespace toolsluice::test {

/// Runs tests/fixtures/servers/remote.mjs.
class RemoteFixture {
public:
    explicit RemoteFixture(const QStringList& arguments = {}) {
        const mcp::CommandSource command = fixtureServer("remote", arguments);
        m_process.start(command.program, command.arguments);
        m_process.waitForReadyRead(timeoutMs);
        m_url = QUrl("http://127.0.0.1:" + m_process.readLine().trimmed());
    }
    ~RemoteFixture() {
        m_process.closeWriteChannel();
        m_process.waitForFinished(timeoutMs);
    }

    mcp::UrlSource source(std::shared_ptr<mcp::TokenSource> tokens = {}) const {
        return {.url = m_url, .credentials = {.tokens = std::move(tokens)}};
    }

private:
    QProcess m_process;
    QUrl m_url;
};

} // namespace toolsluice::test
