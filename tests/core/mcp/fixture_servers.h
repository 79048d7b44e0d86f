#pragma once

#include "core/mcp/upstream/source.h"
#include "tests/support/harness.h"

namespace toolsluice::test {

/// A Node script in tests/fixtures/servers.
inline mcp::CommandSource fixtureServer(const QString& name, const QStringList& arguments = {}) {
    return {.program = "node",
            .arguments = QStringList{sourcePath("tests/fixtures/servers/" + name + ".mjs")} + arguments};
}

inline mcp::CommandSource shellServer(const QString& script) {
    return {.program = "sh", .arguments = {"-c", script}};
}

} // namespace toolsluice::test
