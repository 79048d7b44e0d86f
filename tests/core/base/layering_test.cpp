#include "tests/support/harness.h"
#include "tests/support/registry.h"

#include <QDirIterator>
#include <QRegularExpression>

namespace toolsluice::test {

namespace {

/// The product's sources that match, as paths from the root.
QStringList sourcesMatching(const QString& pattern) {
    const QRegularExpression expression(pattern, QRegularExpression::MultilineOption);
    const QDir root(sourcePath("."));
    QStringList found;
    for (const char* folder : {"app", "core", "gui"}) {
        QDirIterator files(root.filePath(folder), {"*.cpp", "*.h"}, QDir::Files,
                           QDirIterator::Subdirectories);
        while (files.hasNext()) {
            if (const QString path = files.next(); QString::fromUtf8(contentOf(path)).contains(expression)) {
                found << root.relativeFilePath(path);
            }
        }
    }
    return found;
}

} // namespace

class LayeringTest : public QObject {
    Q_OBJECT

private slots:
    void keepsTheSystemBehindThePlatformLayer_data() {
        QTest::addColumn<QString>("pattern");
        QTest::newRow("system headers")
            << "^#include <((?!re2/|sqlite3|toml|qt6keychain/).*\\.h|cerrno|csignal)>";
        QTest::newRow("system calls") << "[ (!]::[a-z_]+\\(";
        QTest::newRow("conditions") << "\\b(Q_OS_[A-Z]+|_WIN32|__APPLE__|__linux__)\\b";
        QTest::newRow("system folders") << "\"/(bin|dev|proc|run|tmp|usr)/";
        QTest::newRow("variables") << "\"(HOME|PATH|XDG_RUNTIME_DIR|DBUS_SESSION_BUS_ADDRESS)\"";
        QTest::newRow("our own places") << "\\b(applicationDirPath|QStandardPaths::)";
    }

    void keepsTheSystemBehindThePlatformLayer() {
        QFETCH(QString, pattern);
        QStringList files = sourcesMatching(pattern);
        const auto inside =
            files.removeIf([](const QString& path) { return path.startsWith("core/platform/"); });
        QVERIFY2(inside > 0, "The pattern finds nothing, even in the layer.");
        QCOMPARE(files.join(", "), QString());
    }

    void keepsQtVersionDifferencesInOneFile() {
        const QStringList files = sourcesMatching("\\bQT_VERSION(_CHECK|_MINOR)?\\b");
        QVERIFY2(files.size() <= 1, qPrintable(files.join(", ")));
    }
};

REGISTER_TEST(LayeringTest)

} // namespace toolsluice::test

#include "layering_test.moc"
