#include "core/platform/posix/stream_reader.h"
#include "core/platform/posix/stream_writer.h"
#include "tests/support/harness.h"
#include "tests/support/registry.h"

#include <QProcess>

#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cstdlib>

namespace toolsluice::test {

namespace {

using platform::Descriptor;

constexpr const char* pingLine = "{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"ping\"}\n";
constexpr const char* pongLine = "{\"jsonrpc\":\"2.0\",\"id\":1,\"result\":{}}\n";
/// Enough to fill any pipe or socket.
constexpr int manyLines = 20'000;

/// The demo server is the smallest program on StandardStreams.
void startDemoOn(QProcess& demo, int input, int output) {
    demo.setChildProcessModifier([input, output] {
        ::dup2(input, STDIN_FILENO);
        ::dup2(output, STDOUT_FILENO);
    });
    demo.start(toolsluicePath(), {"demo-server"});
}

bool endsWell(QProcess& process) {
    return eventually([&] { return process.state() == QProcess::NotRunning; }) &&
           process.exitStatus() == QProcess::NormalExit && process.exitCode() == 0;
}

bool isBlocking(const Descriptor& descriptor) {
    return (::fcntl(descriptor.number(), F_GETFL) & O_NONBLOCK) == 0;
}

/// Our end of a stream that goes both ways.
struct StreamPeer {
    explicit StreamPeer(const Descriptor& end)
        : reader(Descriptor(::dup(end.number()))), writer(Descriptor(::dup(end.number()))) {
        QObject::connect(&reader, &platform::StreamReader::received,
                         [this](const QByteArray& bytes) { text += bytes; });
    }

    QByteArray text;
    platform::StreamReader reader;
    platform::StreamWriter writer;
};

} // namespace

class StandardStreamsTest : public QObject {
    Q_OBJECT

private slots:
    void workOnPipes() {
        const CommandOutput output =
            Scratch().run({"demo-server"}, QByteArray(pingLine).repeated(manyLines).chopped(1));
        QCOMPARE(output.exitCode, 0);
        QVERIFY(output.out == QString(pongLine).repeated(manyLines));
    }

    void workOnFiles() {
        const Scratch scratch;
        QProcess demo;
        demo.setStandardInputFile(scratch.write("in", QByteArray(pingLine).repeated(3)));
        demo.setStandardOutputFile(scratch.path("out"));
        demo.start(toolsluicePath(), {"demo-server"});
        QVERIFY(endsWell(demo));
        QCOMPARE(contentOf(scratch.path("out")), QByteArray(pongLine).repeated(3));
    }

    void workOnASocketAndLeaveItBlocking() {
        std::array<int, 2> ends{};
        QCOMPARE(::socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()), 0);
        const Descriptor ours(ends[0]);
        const Descriptor theirs(ends[1]);
        QProcess demo;
        startDemoOn(demo, theirs.number(), theirs.number());
        StreamPeer peer(ours);
        peer.writer.write(QByteArray(pingLine).repeated(manyLines));
        const QByteArray expected = QByteArray(pongLine).repeated(manyLines);
        QVERIFY(eventually([&] { return peer.text == expected; }));
        ::shutdown(ours.number(), SHUT_WR);
        QVERIFY(endsWell(demo));
        QVERIFY(isBlocking(theirs));
    }

    void workOnATerminalAndKeepItBlocking() {
        const Descriptor keyboard(::posix_openpt(O_RDWR | O_NOCTTY));
        QVERIFY(::grantpt(keyboard.number()) == 0 && ::unlockpt(keyboard.number()) == 0);
        const Descriptor terminal(::open(::ptsname(keyboard.number()), O_RDWR | O_NOCTTY));
        QProcess demo;
        startDemoOn(demo, terminal.number(), terminal.number());
        StreamPeer peer(keyboard);
        peer.writer.write(pingLine);
        QVERIFY(eventually([&] { return peer.text.contains("result"); }));
        QVERIFY(isBlocking(terminal));
        peer.writer.write("\x04");
        QVERIFY(endsWell(demo));
        VERIFY_CONTAINS(demo.readAllStandardError(), "Ctrl+D");
    }

    void noticeThatNobodyReads() {
        const Descriptor unread = std::move(platform::makePipe().value().writeEnd);
        QProcess demo;
        startDemoOn(demo, STDIN_FILENO, unread.number());
        demo.write(pingLine);
        QVERIFY(endsWell(demo));
    }
};

REGISTER_TEST(StandardStreamsTest)

} // namespace toolsluice::test

#include "standard_streams_test.moc"
