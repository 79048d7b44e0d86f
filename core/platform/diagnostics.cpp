#include "core/platform/diagnostics.h"

#include "core/base/text.h"
#include "core/platform/standard_streams.h"

#include <QTime>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <exception>

namespace toolsluice {

Q_LOGGING_CATEGORY(gatewayLog, "toolsluice.gateway", QtInfoMsg)
Q_LOGGING_CATEGORY(processLog, "toolsluice.process", QtInfoMsg)
Q_LOGGING_CATEGORY(remoteLog, "toolsluice.remote", QtInfoMsg)
Q_LOGGING_CATEGORY(oauthLog, "toolsluice.oauth", QtInfoMsg)
Q_LOGGING_CATEGORY(keychainLog, "toolsluice.keychain", QtInfoMsg)
Q_LOGGING_CATEGORY(storeLog, "toolsluice.store", QtInfoMsg)

namespace platform {

namespace {

/// Qt's own handler would wait for ever on a full pipe, or write to the journal instead.
void printLogMessage(QtMsgType /*type*/, const QMessageLogContext& context, const QString& message) {
    const QString time = QTime::currentTime().toString("HH:mm:ss.zzz");
    offerToStderr(QString("%1 %2: %3\n").arg(time, context.category, visibleText(message)).toUtf8());
}

/// It allocates nothing, since memory may be what ran out.
[[noreturn]] void exitBecause(const char* cause) {
    std::array<char, 300> line{};
    const int length = std::snprintf(line.data(), line.size(),
                                     "toolsluice: Stopped by an unexpected error: %.200s.\n", cause);
    std::replace_if(
        line.begin(), line.begin() + length - 1, [](char c) { return c < ' ' || c > '~'; }, '?');
    offerToStderr({line.data(), length});
    std::_Exit(2);
}

[[noreturn]] void reportUncaughtException() {
    try {
        if (const std::exception_ptr thrown = std::current_exception()) {
            std::rethrow_exception(thrown);
        }
    } catch (const std::bad_alloc&) {
        exitBecause("out of memory");
    } catch (const std::exception& error) {
        exitBecause(error.what());
    } catch (...) {
        exitBecause("an exception of unknown type");
    }
    exitBecause("the cause is unknown");
}

} // namespace

void enableVerboseOutput() {
    qInstallMessageHandler(printLogMessage);
    QLoggingCategory::setFilterRules("toolsluice.*.debug=true");
}

// A try block in main() would miss other threads, and Qt does not support unwinding through its event loop.
void exitOnUncaughtException() {
    std::set_terminate(reportUncaughtException);
}

} // namespace platform

} // namespace toolsluice
