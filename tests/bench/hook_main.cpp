// Measures `toolsluice hook` from its start to its exit, with the recommended rules and a million-row log. It
// takes no arguments, works in a scratch home and prints Markdown. toolsluice must lie beside it.

#include "core/json/json.h"
#include "core/link/app_link.h"
#include "core/store/db/database.h"
#include "core/store/log/log_query.h"
#include "tests/bench/window/bench.h"
#include "tests/support/registry.h"

#include <QCoreApplication>
#include <QDir>

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>

#include <cstdio>

namespace toolsluice::bench {

namespace {

constexpr int hookRounds = 200;

struct HookCase {
    QString title;
    QString tool;
    Json arguments;
    /// The start of what it prints.
    QByteArray answer;
};

std::vector<HookCase> hookCases() {
    const QString line = "const total = items.reduce((sum, item) => sum + item.price, 0);\n";
    return {
        {"A command", "Bash", {{"command", "cd src && git log --oneline | head -5"}, {"description", "Log"}}},
        {"A commit with a here-document",
         "Bash",
         {{"command", "git add -A && git commit -m \"$(cat <<'EOF'\nSum the prices\nEOF\n)\""}}},
        {"Reading a file", "Read", {{"file_path", "src/cart.js"}}},
        {"Writing 10 kB", "Write", {{"file_path", "src/cart.js"}, {"content", line.repeated(160)}}},
        {"Fetching a page", "WebFetch", {{"url", "https://docs.test/api"}, {"prompt", "Sum it up"}}},
        {"A denied command", "Bash", {{"command", "cat .env"}}, "{"},
        {"An MCP call that passes the gateway", "mcp__demo__read_file", {{"path", "notes.txt"}}},
        {"An MCP call that does not", "mcp__plugin_x_fs__read_file", {{"path", "notes.txt"}}}};
}

class HookBench {
public:
    HookBench() {
        QDir().mkpath(m_scratch.path("project/src"));
        QDir::setCurrent(m_scratch.path("project"));
        const Json demo{{"command", test::toolsluicePath()}, {"args", {"demo-server"}}};
        m_scratch.write(".claude.json", compactJson({{"mcpServers", {{"demo", demo}}}}));
        if (const auto output = m_scratch.run({"clients", "protect", "--built-in", "claude-code"});
            output.exitCode != 0) {
            stop("The hook was not installed. " + output.err);
        }
        Json machine = test::json(m_scratch.run({"recommend", "--machine"}).out.toUtf8());
        machine["flows"]["trusted"] = Json::array({"docs.test"});
        m_scratch.write("toolsluice/machine.json", compactJson(machine));
        fillLog(home(), 1'000'000);
        for (const QString& variable : m_scratch.environment().toStringList()) {
            m_variables << variable.toUtf8();
        }
    }

    store::Home home() const { return store::Home::at(m_scratch.home()); }

    /// Milliseconds, in rising order.
    std::vector<double> time(const HookCase& each, QByteArrayList words) {
        m_scratch.write("event.json", compactJson({{"session_id", "bench"},
                                                   {"cwd", m_scratch.path("project")},
                                                   {"hook_event_name", "PreToolUse"},
                                                   {"tool_name", each.tool},
                                                   {"tool_input", each.arguments}}));
        words.prepend(test::toolsluicePath().toUtf8());
        std::vector<double> times;
        for (int round = 0; round < hookRounds; ++round) {
            times.push_back(runOnce(words));
            QCoreApplication::processEvents();
        }
        if (test::contentOf(m_scratch.path("answer")).left(1) != each.answer) {
            stop(each.title + " got the wrong answer: " + test::contentOf(m_scratch.path("answer")));
        }
        std::ranges::sort(times);
        return times;
    }

private:
    static std::vector<char*> pointersTo(QByteArrayList& texts) {
        std::vector<char*> pointers;
        for (QByteArray& text : texts) {
            pointers.push_back(text.data());
        }
        pointers.push_back(nullptr);
        return pointers;
    }

    /// Not QProcess, whose own start-up would be counted.
    double runOnce(QByteArrayList& words) {
        posix_spawn_file_actions_t files;
        ::posix_spawn_file_actions_init(&files);
        ::posix_spawn_file_actions_addopen(&files, 0, qPrintable(m_scratch.path("event.json")), O_RDONLY, 0);
        ::posix_spawn_file_actions_addopen(&files, 1, qPrintable(m_scratch.path("answer")),
                                           O_WRONLY | O_CREAT, S_IRUSR | S_IWUSR);
        QFile::remove(m_scratch.path("answer"));
        const std::vector<char*> arguments = pointersTo(words);
        const std::vector<char*> variables = pointersTo(m_variables);
        const double startMs = milliseconds();
        pid_t child = 0;
        int status = -1;
        if (::posix_spawn(&child, arguments.front(), &files, nullptr, arguments.data(), variables.data()) ==
            0) {
            ::waitpid(child, &status, 0);
        }
        const double endMs = milliseconds();
        ::posix_spawn_file_actions_destroy(&files);
        if (status != 0) {
            stop("The hook failed.");
        }
        return endMs - startMs;
    }

    test::Scratch m_scratch;
    QByteArrayList m_variables;
};

QString cellsOf(const std::vector<double>& times) {
    return QString(" %1 ms | %2 ms |")
        .arg(times.at(times.size() / 2), 0, 'f', 1)
        .arg(times.at(times.size() * 95 / 100), 0, 'f', 1);
}

/// The app keeps the database open, and listens.
std::vector<double> timeWithApp(HookBench& bench, const HookCase& each, const QByteArrayList& words) {
    store::Database database(bench.home());
    link::AppListener app(bench.home());
    stopUnless(store::newestLogId(database));
    stopUnless(app.listen());
    return bench.time(each, words);
}

void reportHook() {
    HookBench bench;
    print("| Call | Median, app open | 95th percentile | Median, app closed | 95th percentile |\n"
          "| --- | ---: | ---: | ---: | ---: |");
    const auto report = [&](const HookCase& each, const QByteArrayList& words) {
        const QString withApp = cellsOf(timeWithApp(bench, each, words));
        print("| " + each.title + " |" + withApp + cellsOf(bench.time(each, words)));
    };
    for (const HookCase& each : hookCases()) {
        report(each, {"hook", "claude-code"});
    }
    report({.title = "`toolsluice --version`, for comparison", .answer = "t"}, {"--version"});
}

} // namespace

} // namespace toolsluice::bench

int main(int argc, char** argv) try {
    toolsluice::test::isolateFromUser();
    const QCoreApplication application(argc, argv);
    toolsluice::bench::reportHook();
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
