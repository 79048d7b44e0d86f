#include "tests/support/harness.h"

#include "core/base/files.h"
#include "core/json/json.h"
#include "core/platform/paths.h"

#include <QCoreApplication>
#include <QDir>
#include <QTest>
#include <QTimer>

namespace toolsluice::test {

namespace {

template <typename Value>
void stopUnless(const Result<Value>& result) {
    if (!result) {
        qFatal("The test cannot go on: %s", qPrintable(result.error().message));
    }
}

} // namespace

bool eventually(const std::function<bool()>& condition) {
    const int chosenSeconds = qEnvironmentVariableIntValue("TOOLSLUICE_TEST_TIMEOUT");
    const QDeadlineTimer deadline(chosenSeconds > 0 ? chosenSeconds * 1000 : timeoutMs);
    // Unlike QTest::qWaitFor, which sleeps between turns, this wakes for each event.
    QTimer tick;
    tick.start(10);
    while (!condition()) {
        if (deadline.hasExpired()) {
            return false;
        }
        QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
        QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
    }
    return true;
}

QString sourcePath(const QString& relativePath) {
    // Under Wine this adds the drive.
    static const QDir root(QFileInfo(TOOLSLUICE_SOURCE_DIR).absoluteFilePath());
    return root.filePath(relativePath);
}

QString toolsluicePath() {
    return platform::pathOf(platform::OwnProgram::Commands);
}

Json json(QByteArrayView text) {
    auto parsed = parseJson(text);
    stopUnless(parsed);
    return std::move(*parsed);
}

QByteArray contentOf(const QString& path) {
    const auto content = readFile(path, qint64(1) << 30);
    stopUnless(content);
    return *content;
}

QProcessEnvironment homeVariablesFor(const QString& folder) {
    QProcessEnvironment variables;
    variables.insert(platform::homeVariable, folder);
    if (isWindows) {
        variables.insert("APPDATA", folder + "/AppData/Roaming");
        variables.insert("LOCALAPPDATA", folder + "/AppData/Local");
    }
    return variables;
}

QString Scratch::path(const QString& name) const {
    return QDir::cleanPath(QDir(m_folder.path()).filePath(name));
}

QProcessEnvironment Scratch::environment() const {
    QProcessEnvironment variables = QProcessEnvironment::systemEnvironment();
    variables.insert(homeVariablesFor(path()));
    variables.insert("TOOLSLUICE_HOME", home());
    for (const char* name : {"TOOLSLUICE_SYSTEM_ROOT", "ProgramFiles", "ProgramData"}) {
        variables.insert(name, path("root"));
    }
    return variables;
}

QString Scratch::write(const QString& name, QByteArrayView content) const {
    QDir().mkpath(QFileInfo(path(name)).path());
    stopUnless(writeFileAtomically(path(name), content, NewFileAccess::Usual));
    return path(name);
}

CommandOutput Scratch::run(const QStringList& arguments, const QByteArray& input) const {
    QProcess process;
    process.setProcessEnvironment(environment());
    process.setWorkingDirectory(path());
    process.start(toolsluicePath(), arguments);
    process.write(input);
    process.closeWriteChannel();
    const bool hasEnded = eventually([&] { return process.state() == QProcess::NotRunning; });
    const bool hasExited = hasEnded && process.error() == QProcess::UnknownError;
    return {.exitCode = hasExited || process.error() == QProcess::WriteError ? process.exitCode() : -1,
            .out = QString::fromUtf8(process.readAllStandardOutput()),
            .err = QString::fromUtf8(process.readAllStandardError())};
}

} // namespace toolsluice::test
