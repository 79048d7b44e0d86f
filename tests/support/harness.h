#pragma once

#include "core/base/clock.h"
#include "core/json/json_fwd.h"
#include "core/platform/this_system.h"

#include <QProcessEnvironment>
#include <QTemporaryDir>

#include <functional>

namespace toolsluice::test {

/// Long enough that only a hang reaches it, on however slow a machine.
constexpr int timeoutMs = 120'000;

constexpr bool isWindows = platform::thisSystem == System::Windows;

/// Runs the event loop until `condition` holds. False if it never does.
[[nodiscard]] bool eventually(const std::function<bool()>& condition);

/// The path of a file in the checkout, such as "tests/fixtures/tools.json".
QString sourcePath(const QString& relativePath);

/// The path of the built `toolsluice`.
QString toolsluicePath();

/// Parses JSON that the test itself wrote.
Json json(QByteArrayView text);

QByteArray contentOf(const QString& path);

/// The variables that make `folder` the home folder.
QProcessEnvironment homeVariablesFor(const QString& folder);

class ManualClock {
public:
    Clock clock() {
        return [this] { return m_now; };
    }
    Instant now() const { return m_now; }
    void advance(Duration step) { m_now += step; }

private:
    Instant m_now{std::chrono::seconds(1'800'000'000)};
};

struct CommandOutput {
    int exitCode = -1;
    QString out;
    QString err;
};

/// A temporary folder with its own Toolsluice home, in which to run the real program.
class Scratch {
public:
    QString path(const QString& name = {}) const;
    QString home() const { return path("toolsluice"); }
    QProcessEnvironment environment() const;

    /// Returns the file's path.
    QString write(const QString& name, QByteArrayView content) const;

    /// Runs `toolsluice` to its end, keeping the event loop going.
    CommandOutput run(const QStringList& arguments, const QByteArray& input = {}) const;

private:
    QTemporaryDir m_folder;
};

} // namespace toolsluice::test
