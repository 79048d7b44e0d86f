#pragma once

#include <chrono>

// For a process whose silent end would be taken for consent. Each way out writes a line to stderr, and ends
// the process with status 2.
namespace toolsluice::platform {

constexpr const char* stoppedLine = "toolsluice: It was stopped before it had judged the call.\n";
constexpr const char* crashedLine = "toolsluice: It crashed before it had judged the call.\n";

/// From now on, a crash or a request to terminate ends the process in that way.
void exitOnFatalSignals();

/// So does still running after `time`, whatever the process is doing. `line` must be a literal. A later call
/// replaces this one.
void exitAfter(std::chrono::seconds time, const char* line);

} // namespace toolsluice::platform
