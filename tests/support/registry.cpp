#include "tests/support/registry.h"

#include "tests/support/harness.h"

#include <QRegularExpression>
#include <QTemporaryDir>

#include <cstdio>
#include <map>

namespace toolsluice::test {

namespace {

std::map<QString, TestFactory>& testsByName() {
    static std::map<QString, TestFactory> tests;
    return tests;
}

} // namespace

bool registerTest(const char* sourceFile, TestFactory create) noexcept {
    const QString name = QString::fromUtf8(sourceFile).section("tests/", -1).remove("_test.cpp");
    return testsByName().emplace(name, create).second;
}

void isolateFromUser() {
    static const QTemporaryDir home;
    if (!home.isValid()) {
        qFatal("Cannot make a scratch home: %s", qPrintable(home.errorString()));
    }
    qputenv("TOOLSLUICE_HOME", home.filePath("toolsluice").toUtf8());
    qputenv("TOOLSLUICE_SECRETS", "file");
    qputenv("XDG_RUNTIME_DIR", home.path().toUtf8());
    qputenv("TOOLSLUICE_SYSTEM_ROOT", home.filePath("root").toUtf8());
    for (const char* name : {"XDG_CONFIG_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME"}) {
        qunsetenv(name);
    }
    const QString clients = QString::fromUtf8(contentOf(sourcePath("resources/clients/clients.json")));
    for (const auto& variable : QRegularExpression(R"("\$(\w+))").globalMatch(clients)) {
        qunsetenv(qPrintable(variable.captured(1)));
    }
    for (const QString& variable : homeVariablesFor(home.path()).toStringList()) {
        qputenv(qPrintable(variable.section('=', 0, 0)), variable.section('=', 1).toLocal8Bit());
    }
    // Qt Test would wait for a debugger to print every thread.
    qputenv("QTEST_DISABLE_STACK_DUMP", "1");
    // A bus that cannot exist keeps tests from the user's keychain, tray and notices.
    qputenv("DBUS_SESSION_BUS_ADDRESS", "unix:path=" + home.filePath("no-bus").toUtf8());
}

int runNamedTest(const QStringList& arguments) {
    const auto found = testsByName().find(arguments.value(1));
    if (found == testsByName().end()) {
        std::fputs("Name one of these tests:\n", stderr);
        for (const auto& [name, create] : testsByName()) {
            std::fprintf(stderr, "  %s\n", qPrintable(name));
        }
        return 2;
    }
    const std::unique_ptr<QObject> test = found->second();
    return QTest::qExec(test.get(), QStringList{arguments.first()} + arguments.mid(2));
}

} // namespace toolsluice::test
