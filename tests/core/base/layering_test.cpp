#include "tests/support/harness.h"
#include "tests/support/registry.h"

#include <QDirIterator>
#include <QRegularExpression>

namespace toolsluice::test {

namespace {

/// The text of the product's sources, by their paths from the root.
const QMap<QString, QString>& productSources() {
    static const QMap<QString, QString> sources = [] {
        const QDir root(sourcePath("."));
        QMap<QString, QString> texts;
        for (const char* folder : {"app", "core", "gui"}) {
            QDirIterator files(root.filePath(folder), {"*.cpp", "*.h"}, QDir::Files,
                               QDirIterator::Subdirectories);
            while (files.hasNext()) {
                const QString path = files.next();
                texts.insert(root.relativeFilePath(path), QString::fromUtf8(contentOf(path)));
            }
        }
        return texts;
    }();
    return sources;
}

constexpr const char* systemFolder = "/(posix|non_linux|linux|macos|windows)/";

/// The first group of each match.
QStringList capturesIn(const QString& text, const QString& pattern) {
    QStringList captures;
    for (const auto& match :
         QRegularExpression(pattern, QRegularExpression::MultilineOption).globalMatch(text)) {
        captures << match.captured(1);
    }
    return captures;
}

QStringList sourcesMatching(const QString& pattern, const QString& folder = {}) {
    QStringList found = productSources().keys();
    found.removeIf([&](const QString& path) {
        return !path.startsWith(folder) || capturesIn(productSources()[path], pattern).isEmpty();
    });
    return found;
}

} // namespace

class LayeringTest : public QObject {
    Q_OBJECT

private slots:
    void eachFolderUsesOnlyThoseAboveIt() {
        QStringList order;
        for (const QString top : {"core", "gui"}) {
            const QString list = QString::fromUtf8(contentOf(sourcePath(top + "/CMakeLists.txt")));
            for (const QString& folder : capturesIn(list, "^add_folder\\(([a-z/]+)")) {
                order << top + '/' + folder + '/';
            }
        }
        order << "app/";
        const auto rankOf = [&](const QString& path) {
            return std::ranges::find_if(order, [&](const QString& each) { return path.startsWith(each); }) -
                   order.begin();
        };
        for (const auto& [path, text] : productSources().asKeyValueRange()) {
            QVERIFY2(rankOf(path) < order.size(), qPrintable(path));
            for (const QString& header : capturesIn(text, "^#include \"(.*\\.h)\"")) {
                const bool joinsPages = path.startsWith("gui/pages/") && header.startsWith("gui/pages/");
                QVERIFY2(joinsPages ? rankOf(header) == rankOf(path) : rankOf(header) <= rankOf(path),
                         qPrintable(path + " includes " + header));
            }
        }
    }

    void theEngineKnowsNoMessageEventLoopOrThread() {
        const QString pattern =
            "\\b(Q_OBJECT|QObject|QTimer|QThread\\w*|QEventLoop|inBackground|PathWatcher|AppLink|"
            "(Client|Server)Message)\\b|core/mcp/wire/";
        QVERIFY(!sourcesMatching(pattern, "core/gateway/").isEmpty());
        QCOMPARE(sourcesMatching(pattern, "core/engine/").join(", "), QString());
    }

    void noClassIsSplitOverTwoFiles() {
        QMap<QString, QString> filesByClass;
        for (const auto& [path, text] : productSources().asKeyValueRange()) {
            // Each system may have its own version of a class.
            const QString scope = capturesIn(path, systemFolder).value(0) +
                                  capturesIn(text, "^namespace (toolsluice[a-z:]*) \\{").value(0);
            for (const QString& name : capturesIn(text, "^(?:\\w[^(=\\n]* )?([A-Z]\\w+)::~?\\w+\\(")) {
                const QString first = filesByClass.value(scope + "::" + name, path);
                QVERIFY2(first == path, qPrintable(name + " is in " + first + " and " + path));
                filesByClass.insert(scope + "::" + name, path);
            }
        }
        QCOMPARE(filesByClass.value("toolsluice::gateway::Session"), "core/gateway/session.cpp");
    }

    void keepsTheSystemBehindThePlatformLayer_data() {
        QTest::addColumn<QString>("pattern");
        QTest::newRow("system headers")
            << "^#include <((?!re2/|sqlite3|toml|yaml|zlib|qt6keychain/).*\\.h|cerrno|csignal)>";
        QTest::newRow("system calls") << "[ (!]::[a-z_]+\\(";
        QTest::newRow("conditions") << "\\b(Q_OS_[A-Z]+|_WIN32|__APPLE__|__linux__)\\b";
        QTest::newRow("system folders") << "\"/(bin|dev|proc|run|tmp|usr)/";
        QTest::newRow("variables") << "\"(HOME|PATH|XDG_RUNTIME_DIR|DBUS_SESSION_BUS_ADDRESS)\"";
        QTest::newRow("our own places") << "\\b(applicationDirPath|QStandardPaths::)";
    }

    void keepsTheSystemBehindThePlatformLayer() {
        QFETCH(QString, pattern);
        QStringList files = sourcesMatching(pattern);
        const auto inside = files.removeIf([](const QString& path) {
            return path.startsWith("core/platform/") || path.contains(QRegularExpression(systemFolder)) ||
                   path.startsWith("app/sandbox/");
        });
        QVERIFY2(inside > 0, "The pattern finds nothing, even in the layer.");
        // The reader of commands knows "/dev/tcp" and "HOME" as words of a line, and never looks them up
        // here.
        if (pattern.startsWith('"')) {
            files.removeIf([](const QString& path) { return path.startsWith("core/effects/commands/"); });
        }
        QCOMPARE(files.join(", "), QString());
    }

    void noThreadLocalHasADestructor() {
        // See core/base/windows/win32.cpp.
        QVERIFY(!sourcesMatching("^ *thread_local ").isEmpty());
        QCOMPARE(sourcesMatching("^ *(static )?thread_local [^*\\n]*$").join(", "), QString());
    }

    void keepsQtVersionDifferencesInOneFile() {
        const QStringList files = sourcesMatching("\\bQT_VERSION(_CHECK|_MINOR)?\\b");
        QVERIFY2(files.size() <= 1, qPrintable(files.join(", ")));
    }
};

REGISTER_TEST(LayeringTest)

} // namespace toolsluice::test

#include "layering_test.moc"
