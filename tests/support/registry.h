#pragma once

#include "core/base/result.h"
#include "core/http/availability.h"
#include "core/platform/this_system.h"

#include <QTest>

#include <memory>

namespace toolsluice::test {

using TestFactory = std::unique_ptr<QObject> (*)();

bool registerTest(const char* sourceFile, TestFactory create) noexcept;

/// Points HOME and TOOLSLUICE_HOME at a scratch folder, for as long as the process lives.
void isolateFromUser();

/// Runs the test that the first argument names, such as "core/policy/reader"; the rest go to Qt Test.
int runNamedTest(const QStringList& arguments);

} // namespace toolsluice::test

/// Ends each NAME_test.cpp, so that many test classes share one executable.
#define REGISTER_TEST(Class)                                                                                 \
    [[maybe_unused]] const bool isRegistered##Class = toolsluice::test::registerTest(                        \
        __FILE__, []() -> std::unique_ptr<QObject> { return std::make_unique<Class>(); });

/// For a test of what only Linux and macOS have.
#define SKIP_ON_WINDOWS(why)                                                                                 \
    if (toolsluice::platform::thisSystem == toolsluice::System::Windows) {                                   \
        QSKIP(why);                                                                                          \
    }

#define SKIP_WITHOUT_HTTP_SERVER()                                                                           \
    if (toolsluice::http::whyNoServer()) {                                                                   \
        QSKIP("This build has no HTTP server.");                                                             \
    }

/// QVERIFY for a Result, showing its error.
#define VERIFY_OK(result)                                                                                    \
    do {                                                                                                     \
        const auto& checked = (result);                                                                      \
        QVERIFY2(checked.has_value(), checked ? "" : qPrintable(checked.error().message));                   \
    } while (false)

/// QVERIFY that a QString or QByteArray holds `part`, showing the whole if not.
#define VERIFY_CONTAINS(whole, part)                                                                         \
    do {                                                                                                     \
        const QString searched = QString() + (whole);                                                        \
        QVERIFY2(searched.contains(part), qPrintable(searched));                                             \
    } while (false)
