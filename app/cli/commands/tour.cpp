#include "app/cli/command.h"
#include "app/cli/output.h"
#include "core/base/text.h"
#include "core/json/json.h"
#include "core/mcp/client/client_connection.h"

#include <QCoreApplication>
#include <QEventLoop>
#include <QProcess>
#include <QTemporaryDir>

#include <algorithm>

namespace toolsluice::cli {
namespace {

constexpr std::chrono::milliseconds tourTimeout = std::chrono::minutes(1);
/// Enough to pass a limit of 10 a minute even if a new minute starts on the way.
constexpr int mostTourRepeats = 25;

void printIndented(const QString& text) {
    for (const QString& line : text.trimmed().split('\n')) {
        printText(line.isEmpty() ? line : "   " + visibleText(line));
    }
}

/// Stands in for an AI client.
class TourClient {
public:
    struct Answer {
        bool isBlocked = false;
        QString text;
    };

    explicit TourClient(const mcp::CommandSource& gateway)
        : m_connection(mcp::makeUpstream(gateway), tourTimeout) {}

    Result<> open() {
        Result<> outcome;
        m_connection.open(mcp::Era::Legacy, [&](const mcp::ClientConnection::Opened& opened) {
            if (!opened) {
                outcome = failure(opened.error().message + '\n' + m_connection.upstream().recentStderr());
            }
            m_loop.quit();
        });
        m_loop.exec();
        return outcome;
    }

    Result<Answer> call(const QString& tool, const Json& arguments) {
        Result<Answer> answer;
        const Json params{{"name", tool}, {"arguments", arguments}};
        m_connection.request(
            "tools/call", compactJson(params), [&](const mcp::ClientConnection::Reply& reply) {
                answer = reply ? Result<Answer>(answerOf(**reply)) : failure(reply.error().message);
                m_loop.quit();
            });
        m_loop.exec();
        return answer;
    }

private:
    static Answer answerOf(const Json& result) {
        const Json* content = findMember(result, "content");
        const bool hasContent = content && content->is_array() && !content->empty();
        return {.isBlocked = boolMember(result, "isError").value_or(false),
                .text = hasContent ? stringMember(content->front(), "text").value_or("") : QString()};
    }

    mcp::ClientConnection m_connection;
    QEventLoop m_loop;
};

/// Each step runs the very command that it shows.
class Tour {
public:
    Result<> run() {
        if (!m_home.isValid()) {
            return failure("Cannot make a temporary folder: " + m_home.errorString());
        }
        printText("A tour of Toolsluice, with a harmless demo server in a temporary folder. Your own "
                  "settings are untouched.");
        return showCommand("1. See how risky a server's tools are.", "scan -- toolsluice demo-server")
            .and_then([this] {
                return showCommand("2. Register the server. This writes the recommended policy.",
                                   "server add demo -- toolsluice demo-server");
            })
            .and_then([this] { return showCalls(); })
            .and_then([this] {
                return showCommand("4. See what was blocked. Without --denied, the log shows every call.",
                                   "log --denied");
            })
            .map([] {
                printText(
                    "\nNext, do the same with a server of your own: toolsluice server add NAME -- COMMAND");
            });
    }

private:
    mcp::CommandSource announce(const QString& heading, const QString& command) const {
        printText('\n' + heading + "\n\n   $ toolsluice " + command);
        const QString program = QCoreApplication::applicationFilePath();
        QStringList arguments = command.split(' ');
        std::replace(arguments.begin(), arguments.end(), QString("toolsluice"), program);
        return {
            .program = program, .arguments = arguments, .environment = {{"TOOLSLUICE_HOME", m_home.path()}}};
    }

    Result<> showCommand(const QString& heading, const QString& command) const {
        const mcp::CommandSource source = announce(heading, command);
        QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
        environment.insert("TOOLSLUICE_HOME", m_home.path());
        QProcess process;
        process.setProcessEnvironment(environment);
        process.setProcessChannelMode(QProcess::MergedChannels);
        process.start(source.program, source.arguments);
        const bool hasFinished = process.waitForFinished(static_cast<int>(tourTimeout.count()));
        printIndented(toQString(process.readAll()));
        if (!hasFinished || process.exitStatus() != QProcess::NormalExit || process.exitCode() != 0) {
            return failure(QString("The tour stopped because `toolsluice %1` failed.").arg(command));
        }
        return {};
    }

    Result<> showCalls() const {
        TourClient client(announce(
            "3. Have your AI client start the gateway in the server's place. Here the tour is the client.",
            "run --server demo"));
        return client.open()
            .and_then([&] { return showCall(client, "list_containers", Json::object(), 1); })
            .and_then([&] {
                return showCall(client, "exit_container", {{"container_id", "prod-1"}}, 1);
            })
            .and_then([&] {
                return showCall(client, "execute_command_in_container", {{"command", "pwd"}},
                                mostTourRepeats);
            });
    }

    /// Makes the call until it is blocked, `mostTimes` at most.
    static Result<> showCall(TourClient& client, const QString& tool, const Json& arguments, int mostTimes) {
        printText(QString("\n   > %1 %2").arg(tool, toQString(compactJson(arguments))));
        int allowedCount = 0;
        TourClient::Answer last;
        while (allowedCount < mostTimes && !last.isBlocked) {
            const auto answer = client.call(tool, arguments);
            if (!answer) {
                return failure(answer.error());
            }
            last = *answer;
            allowedCount += last.isBlocked ? 0 : 1;
        }
        if (allowedCount > 0) {
            printIndented(last.isBlocked ? QString("Allowed %1 times in a row. Then:").arg(allowedCount)
                                         : "Allowed. The server answers:");
        }
        printIndented(last.text);
        return {};
    }

    QTemporaryDir m_home;
};

Command describeTour() {
    return {.name = "tour",
            .summary = "Walk through scanning, a policy, blocked calls and the log",
            .details =
                "It runs real commands against the demo server, in a temporary folder that it then removes.",
            .run = [](const Invocation&) { return Tour().run().map([] { return ExitCode::Success; }); }};
}

const CommandRegistration tourRegistration(describeTour);

} // namespace
} // namespace toolsluice::cli
