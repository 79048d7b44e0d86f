#include "core/base/files.h"
#include "core/base/windows/win32.h"
#include "core/platform/autostart.h"
#include "core/platform/client_process.h"
#include "core/platform/file_system.h"
#include "core/platform/followed_path.h"
#include "core/platform/paths.h"
#include "core/store/config/servers.h"
#include "core/store/secrets/keychain.h"
#include "tests/support/harness.h"
#include "tests/support/registry.h"

#include <QDir>
#include <QSettings>
#include <QSysInfo>
#include <QUuid>

#include <aclapi.h>
#include <wincred.h>

#include <array>

namespace toolsluice::test {

class WindowsSystemTest : public QObject {
    Q_OBJECT

    /// Those whom the file's access list lets in, but for the system itself, which Wine always adds.
    static QStringList admittedTo(const QString& path) {
        PACL list = nullptr;
        PSECURITY_DESCRIPTOR found = nullptr;
        GetSecurityInfo(win32::openShared(path, READ_CONTROL).get(), SE_FILE_OBJECT,
                        DACL_SECURITY_INFORMATION, nullptr, nullptr, &list, nullptr, &found);
        const win32::LocalMemory security(found, LocalFree);
        QStringList users;
        void* entry = nullptr;
        for (DWORD index = 0; list != nullptr && GetAce(list, index, &entry) != 0; ++index) {
            users << win32::textOf(&static_cast<ACCESS_ALLOWED_ACE*>(entry)->SidStart);
        }
        users.removeAll("S-1-5-18");
        return users;
    }

    static DWORD countCredentials(const QString& id) {
        const std::wstring filter = QString("Toolsluice/" + id + '*').toStdWString();
        DWORD count = 0;
        CREDENTIALW** found = nullptr;
        CredEnumerateW(filter.c_str(), 0, &count, &found);
        CredFree(static_cast<void*>(found));
        return count;
    }

private slots:
    void keepsItsFilesInAppData() {
        QCOMPARE(platform::defaultConfigFolder(), platform::homeFolder() + "/AppData/Roaming/Toolsluice");
        QCOMPARE(platform::defaultDataFolder(), platform::homeFolder() + "/AppData/Local/Toolsluice");
    }

    void namesAServerAfterItsScript() {
        const mcp::CommandSource source{"cmd", {"/c", "node.exe", "C:\\mcp\\weather\\build\\index.js"}};
        QCOMPARE(store::suggestServerName({}, source), "weather");
    }

    void letsOnlyItsOwnerIn() {
        const Scratch scratch;
        const QStringList owner{win32::currentUser()};
        QVERIFY(admittedTo(scratch.write("usual", "a")) != owner);
        VERIFY_OK(platform::makePrivateFolder(scratch.path("José/a")));
        QCOMPARE(admittedTo(scratch.path("José/a")), owner);
        VERIFY_OK(writeFileAtomically(scratch.path("private"), "a", NewFileAccess::OwnerOnly));
        QCOMPARE(admittedTo(scratch.path("private")), owner);
        VERIFY_CONTAINS(platform::makePrivateFolder("Q:/a").error().message, "Cannot make the folder Q:/");
    }

    void locksAFileForOneHolder() {
        const Scratch scratch;
        QFile first(scratch.path("lock"));
        VERIFY_OK(platform::lockExclusively(first));
        QFile second(scratch.path("lock"));
        VERIFY_CONTAINS(platform::lockExclusively(second, std::chrono::seconds(0)).error().message,
                        "holds it");
        first.close();
        second.close();
        VERIFY_OK(platform::lockExclusively(second));
    }

    void fillsInShortNamesAndLetterCase() {
        const Scratch scratch;
        const QString path = platform::resolvePath(scratch.write("A long name/File.json", "")).value();
        std::array<wchar_t, MAX_PATH> buffer{};
        const QString shortPath = QString::fromWCharArray(
            buffer.data(), GetShortPathNameW(QDir::toNativeSeparators(path).toStdWString().c_str(),
                                             buffer.data(), MAX_PATH));
        QVERIFY2(shortPath.contains('~'), qPrintable(shortPath));
        QCOMPARE(platform::resolvePath(shortPath).value(), path);
        QCOMPARE(platform::resolvePath(path.toUpper()).value(), path);
        QCOMPARE(platform::resolvePath(QFileInfo(shortPath).path() + "/new/a").value(),
                 QFileInfo(path).path() + "/new/a");
        QCOMPARE(platform::resolvePath("Q:/a").value(), "Q:/a");
    }

    void opensNoShare() {
        QCOMPARE(platform::resolvePath("//a.invalid/share/b").value(), "//a.invalid/share/b");
        QVERIFY(!platform::resolvePath("//" + QSysInfo::machineHostName() + "/Users/a"));
    }

    void keepsALongTokenInTheCredentialManager() {
        const Scratch scratch;
        const store::Home home = store::Home::at(scratch.home());
        const QString id = QUuid::createUuid().toString(QUuid::Id128);
        for (const auto& [size, entries] : {std::pair(20'000, 8U), {2560, 1U}, {2561, 2U}, {9, 1U}}) {
            const QByteArray token = QByteArray("é\r\n\x1a-").repeated(size).first(size);
            VERIFY_OK(store::askKeychain(home, "write", id, token));
            QCOMPARE(store::askKeychain(home, "read", id).value(), token);
            QCOMPARE(countCredentials(id), entries);
        }
        VERIFY_OK(store::askKeychain(home, "write", id, QByteArray(9000, 'a')));
        VERIFY_OK(store::askKeychain(home, "remove", id));
        QCOMPARE(countCredentials(id), 0U);
        QVERIFY(!store::askKeychain(home, "read", id));
    }

    void startsAtLoginThroughTheRunKey() {
        if (platform::startsAtLogin()) {
            QSKIP("This user's own Toolsluice starts at login.");
        }
        VERIFY_OK(platform::setStartsAtLogin(true, {"--home", "C:/a b"}));
        const QString line =
            QSettings(platform::autostartPath(), QSettings::NativeFormat).value("Toolsluice").toString();
        const bool wasOn = platform::startsAtLogin();
        VERIFY_OK(platform::setStartsAtLogin(false, {}));
        QVERIFY(wasOn && !platform::startsAtLogin());
        VERIFY_CONTAINS(line, ".exe\" --tray --home \"C:/a b\"");
        VERIFY_OK(platform::setStartsAtLogin(false, {}));
    }

    void tellsWhetherAProcessHasEnded() {
        FILETIME start{};
        FILETIME other{};
        GetProcessTimes(GetCurrentProcess(), &start, &other, &other, &other);
        const quint64 time = quint64(start.dwHighDateTime) << 32 | start.dwLowDateTime;
        QVERIFY(!platform::hasProcessEnded(QString("%1 %2").arg(GetCurrentProcessId()).arg(time)));
        QVERIFY(platform::hasProcessEnded(QString("%1 %2").arg(GetCurrentProcessId()).arg(time - 1)));
        QVERIFY(!platform::hasProcessEnded({}));
    }
};

REGISTER_TEST(WindowsSystemTest)

} // namespace toolsluice::test

#include "system_test.moc"
