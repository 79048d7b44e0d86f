#pragma once

#include "core/mcp/upstream/upstream.h"
#include "core/mcp/wire/line_framer.h"
#include "core/platform/child_process.h"
#include "core/platform/recent_output.h"

namespace toolsluice::sandbox {
class Sandbox;
}

namespace toolsluice::mcp {

/// A server that runs as our child, with one message a line on its standard streams.
class StdioUpstream : public Upstream {
    Q_OBJECT

public:
    explicit StdioUpstream(CommandSource source);
    ~StdioUpstream() override;

    void start() override;
    bool isOutdated() const override;
    void send(const QByteArray& message) override;
    qint64 bytesToSend() const override;
    void setReadingPaused(bool isPaused) override;
    void stop() override;
    QString recentStderr() const override;

private:
    Result<platform::Launch> prepare();
    void kill(const QString& cause);

    // Each of these returns false if a slot has destroyed us.
    bool deliverLines(const std::vector<Line>& lines);
    bool deliverLine(const QByteArray& line);
    bool deliverOversized(const Line& line);
    bool deliver(const ServerMessage& message);
    bool keepStderr(const QByteArray& bytes);

    void stopBecause(const QString& cause);
    void finish(const platform::ChildExit& exit);

    CommandSource m_source;
    std::unique_ptr<sandbox::Sandbox> m_sandbox;
    platform::ChildProcess m_child;
    LineFramer m_framer{maxServerMessageBytes};
    platform::RecentOutput m_stderr;
    QString m_stopCause;
};

} // namespace toolsluice::mcp
