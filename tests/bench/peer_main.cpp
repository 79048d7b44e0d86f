// The fastest peers that the benchmark can have: `bench-peer echo` is an MCP server, and
// `bench-peer relay COMMAND...` copies bytes to and from a child. `bench-peer commit FILE COMMAND...` is that
// relay with the least that a gateway must add: one row committed to SQLite before each request goes on.

#include <nlohmann/json.hpp>
#include <poll.h>
#include <sqlite3.h>
#include <unistd.h>

#include <array>
#include <functional>
#include <iostream>
#include <stdexcept>
#include <string>
#include <string_view>

namespace {

nlohmann::json resultOf(const nlohmann::json& request) {
    const std::string method = request.value("method", "");
    if (method == "initialize") {
        return {{"protocolVersion", request["params"]["protocolVersion"]},
                {"capabilities", {{"tools", nlohmann::json::object()}}},
                {"serverInfo", {{"name", "echo"}, {"version", "1"}}}};
    }
    if (method == "tools/list") {
        return {{"tools", {{{"name", "echo"}, {"inputSchema", {{"type", "object"}}}}}}};
    }
    return nlohmann::json::object();
}

void serveEcho() {
    std::ios::sync_with_stdio(false);
    for (std::string line; std::getline(std::cin, line);) {
        const auto request = nlohmann::json::parse(line);
        if (!request.contains("id")) {
            continue;
        }
        std::string reply = R"({"jsonrpc":"2.0","id":)" + request["id"].dump() + R"(,"result":)";
        if (request.value("method", "") == "tools/call") {
            reply += R"({"content":[{"type":"text","text":")";
            reply.append(request["params"]["arguments"].value("size", std::size_t{5}), 'x');
            reply += R"("}]})";
        } else {
            reply += resultOf(request).dump();
        }
        std::cout << reply.append("}\n") << std::flush;
    }
}

bool copyBytes(int from, int to) {
    static std::array<char, 65536> buffer;
    const ssize_t size = read(from, buffer.data(), buffer.size());
    return size > 0 && write(to, buffer.data(), size) == size;
}

void relay(char** command, const std::function<bool()>& beforeRequest) {
    std::array<int, 2> input{};
    std::array<int, 2> output{};
    if (pipe(input.data()) != 0 || pipe(output.data()) != 0) {
        return;
    }
    if (fork() == 0) {
        dup2(input[0], STDIN_FILENO);
        dup2(output[1], STDOUT_FILENO);
        close(input[1]);
        execv(command[0], command);
        _exit(1);
    }
    std::array<pollfd, 2> sources{{{STDIN_FILENO, POLLIN, 0}, {output[0], POLLIN, 0}}};
    while (poll(sources.data(), sources.size(), -1) > 0 &&
           (sources[0].revents == 0 || (beforeRequest() && copyBytes(STDIN_FILENO, input[1]))) &&
           (sources[1].revents == 0 || copyBytes(output[0], STDOUT_FILENO))) {
    }
}

void relayWithCommits(const char* file, char** command) {
    const char* setUp = "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; CREATE TABLE calls (time)";
    sqlite3* database = nullptr;
    sqlite3_stmt* insert = nullptr;
    if (sqlite3_open(file, &database) != SQLITE_OK ||
        sqlite3_exec(database, setUp, nullptr, nullptr, nullptr) != SQLITE_OK ||
        sqlite3_prepare_v2(database, "INSERT INTO calls VALUES (1)", -1, &insert, nullptr) != SQLITE_OK) {
        throw std::runtime_error(sqlite3_errmsg(database));
    }
    relay(command, [&] { return sqlite3_step(insert) == SQLITE_DONE; });
    sqlite3_finalize(insert);
    sqlite3_close(database);
}

} // namespace

int main(int argc, char** argv) try {
    if (argc > 2 && std::string_view(argv[1]) == "relay") {
        relay(argv + 2, [] { return true; });
    } else if (argc > 3 && std::string_view(argv[1]) == "commit") {
        relayWithCommits(argv[2], argv + 3);
    } else {
        serveEcho();
    }
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
