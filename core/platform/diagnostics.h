#pragma once

#include <QLoggingCategory>

namespace toolsluice {

// Print with qCDebug. Never print a header's value, a token, an argument, a body or any variable but PATH.
Q_DECLARE_LOGGING_CATEGORY(gatewayLog)
Q_DECLARE_LOGGING_CATEGORY(processLog)
Q_DECLARE_LOGGING_CATEGORY(remoteLog)
Q_DECLARE_LOGGING_CATEGORY(oauthLog)
Q_DECLARE_LOGGING_CATEGORY(keychainLog)
Q_DECLARE_LOGGING_CATEGORY(storeLog)

namespace platform {

/// Turns on every toolsluice.* category. Their lines go to stderr with control characters made visible, and
/// are dropped when nobody reads them.
void enableVerboseOutput();

constexpr const char* verboseOptionHelp = "Say on stderr how servers are started and reached.";

/// Each main() calls this first. An exception that nothing handles, on any thread, is then reported on stderr
/// and ends the process with status 2. No destructor runs, so nothing half done is sent or committed.
void exitOnUncaughtException();

} // namespace platform

} // namespace toolsluice
