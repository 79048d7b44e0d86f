#include "tests/gui/support/live_client.h"

#include "core/json/json.h"
#include "core/mcp/wire/json_text.h"
#include "core/mcp/wire/replies.h"

namespace toolsluice::test {

LiveClient::LiveClient(const Scratch& scratch, const QString& server, const QString& grant)
    : LiveClient(scratch, {"--server", server, "--grant", grant}) {}

LiveClient::LiveClient(const Scratch& scratch, const QStringList& options, const QString& folder) {
    m_process.setWorkingDirectory(folder);
    m_process.setProcessEnvironment(scratch.environment());
    m_process.start(toolsluicePath(), QStringList{"run"} + options);
}

LiveClient::~LiveClient() {
    m_process.closeWriteChannel();
    m_process.waitForFinished(timeoutMs);
}

int LiveClient::send(const QString& tool, QByteArray arguments) {
    return request("tools/call", {{"name", tool}, {"arguments", json(arguments.replace('\'', '"'))}});
}

int LiveClient::request(const char* method, const Json& parameters) {
    m_process.write(mcp::requestMessage(mcp::RequestId(qint64{++m_lastId}), method, compactJson(parameters)) +
                    '\n');
    return m_lastId;
}

void LiveClient::cancel(int id) {
    m_process.write(mcp::notificationMessage("notifications/cancelled", compactJson({{"requestId", id}})) +
                    '\n');
}

bool LiveClient::hasReply(int id) {
    while (m_process.canReadLine()) {
        const QByteArray line = m_process.readLine();
        m_replies.insert(mcp::valueAt(line, {"id"}).value_or("0").toInt(), QString::fromUtf8(line));
    }
    return m_replies.contains(id);
}

QString LiveClient::reply(int id) {
    return eventually([&] { return hasReply(id); }) ? m_replies.value(id)
                                                    : "No reply came. " + m_process.readAllStandardError();
}

} // namespace toolsluice::test
