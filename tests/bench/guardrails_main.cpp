// Times the reading and judging of calls under guardrails, without a gateway around them.

#include "core/json/json.h"
#include "core/policy/eval/evaluate.h"
#include "core/policy/format/reader.h"
#include "core/store/config/local_environment.h"

#include <QDir>
#include <QTemporaryDir>

#include <cstdio>

namespace {

using namespace toolsluice;

struct Workload {
    const char* name;
    const char* guardrails;
    const char* tool;
    const char* argument;
    QStringList values;
};

constexpr const char* commandGuardrail =
    R"("commands": {"deny": ["@dangerous", "git push"], "allow": ["@read-only", "npm test *"], "otherwise": "ask"})";
constexpr const char* fileGuardrail =
    R"("files": {"deny": ["@secret-files"], "allow": ["${project}"], "otherwise": "ask"})";
constexpr const char* sqlGuardrail = R"("sql": {"allow": ["select"], "otherwise": "deny"})";

/// The median of several rounds, in microseconds for one call.
double timeOf(const Workload& workload, const effects::Environment& environment) {
    const QByteArray text = QByteArray(R"({"version": "1+ext", "default": "allow", "guardrails": {)") +
                            workload.guardrails + "}}";
    const policy::CompiledPolicy policy(policy::readPolicy(text).value().policy);
    std::vector<Json> calls;
    for (const QString& value : workload.values) {
        calls.push_back({{workload.argument, value}});
    }
    const policy::EvaluationContext context{.environment = environment};
    std::vector<double> rounds;
    for (int round = 0; round < 15; ++round) {
        const auto start = std::chrono::steady_clock::now();
        std::chrono::duration<double, std::micro> elapsed{};
        std::size_t count = 0;
        for (; elapsed < std::chrono::milliseconds(40); elapsed = std::chrono::steady_clock::now() - start) {
            for (const Json& call : calls) {
                policy.evaluate(workload.tool, &call, context);
            }
            count += calls.size();
        }
        rounds.push_back(elapsed.count() / static_cast<double>(count));
    }
    std::ranges::sort(rounds);
    return rounds[rounds.size() / 2];
}

void printTimes() {
    const QStringList lines{"ls -la",
                            "git status",
                            "cd src && git log --oneline | head -5",
                            "npm test 2>&1 | tail -20",
                            "grep -rn 'TODO' src --include='*.cpp'",
                            "sed -n 1,80p src/main.cpp",
                            "find . -name '*.h' | xargs wc -l",
                            "git add -A && git commit -m 'Fix the parser'",
                            "python3 tools/build.py --release",
                            "rm -rf build"};
    const QString statement =
        "SELECT c.name, count(*) FROM orders o JOIN customers c ON c.id = o.customer GROUP BY 1;";
    const std::vector<Workload> workloads{
        {"A typical command line, under `commands`", commandGuardrail, "run", "command", lines},
        {"The same under `files`, with `@secret-files`", fileGuardrail, "run", "command", lines},
        {"A path, under the same", fileGuardrail, "read_file", "path", {"src/main.cpp"}},
        {"A statement, under `sql`", sqlGuardrail, "query", "sql", {statement}},
        {"A line of 1,000 characters",
         commandGuardrail,
         "run",
         "command",
         {QString("ls -l a ; ").repeated(100)}},
        {"A line of 10,000", commandGuardrail, "run", "command", {QString("ls -l a ; ").repeated(1000)}},
        {"A line of 10,000,000, which is unclear",
         commandGuardrail,
         "run",
         "command",
         {QString("ls -l a ; ").repeated(1'000'000)}}};

    const QTemporaryDir home;
    QDir(home.path()).mkpath("project/src");
    const QString project = home.filePath("project");
    effects::Environment local = effects::startedIn(store::environmentOf(mcp::CommandSource()), project);
    local.home = home.path();
    std::puts("| Call | Without the disk, as in `check` | With links followed |\n| --- | ---: | ---: |");
    for (const Workload& workload : workloads) {
        std::printf("| %s | %.0f µs | %.0f µs |\n", workload.name,
                    timeOf(workload, effects::startedIn({.home = home.path()}, project)),
                    timeOf(workload, local));
    }
}

} // namespace

int main() {
    try {
        printTimes();
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 1;
    }
}
