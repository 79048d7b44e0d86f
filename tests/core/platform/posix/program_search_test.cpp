#include "core/platform/program_files.h"
#include "core/platform/program_search.h"
#include "tests/support/harness.h"
#include "tests/support/registry.h"

namespace toolsluice::test {

namespace {

QString installProgram(const Scratch& scratch, const QString& name) {
    QString path = scratch.write(name, "#!/bin/sh\n");
    QFile::setPermissions(path, QFile::ReadOwner | QFile::ExeOwner);
    return path;
}

QProcessEnvironment desktopEnvironment(const Scratch& scratch) {
    QProcessEnvironment environment;
    environment.insert("HOME", scratch.path());
    environment.insert("PATH", scratch.path("on-path"));
    return environment;
}

} // namespace

class ProgramSearchTest : public QObject {
    Q_OBJECT

private slots:
    void prefersThePathToTheUsualFolders() {
        const Scratch scratch;
        const QString usual = installProgram(scratch, ".local/bin/uvx");
        scratch.write("on-path/uvx", "not executable");
        QCOMPARE(platform::findProgram("uvx", desktopEnvironment(scratch)).value().path, usual);
        const QString onPath = installProgram(scratch, "on-path/uvx");
        QCOMPARE(platform::findProgram("uvx", desktopEnvironment(scratch)).value().path, onPath);
    }

    void findsTheDefaultOrNewestNodeOfNvm() {
        const Scratch scratch;
        const QString old = installProgram(scratch, ".nvm/versions/node/v9.1.0/bin/npx");
        const QString newest = installProgram(scratch, ".nvm/versions/node/v22.3.0/bin/npx");
        scratch.write(".nvm/alias/default", "lts/*\n");
        QCOMPARE(platform::findProgram("npx", desktopEnvironment(scratch)).value().path, newest);
        scratch.write(".nvm/alias/default", "9\n");
        const auto found = platform::findProgram("npx", desktopEnvironment(scratch));
        QCOMPARE(found.value().path, old);
        QVERIFY(found->searchPath.startsWith(scratch.path("on-path:") +
                                             scratch.path(".nvm/versions/node/v9.1.0/bin")));
    }

    void asksTheLoginShellForItsPath() {
        const Scratch scratch;
        scratch.write(".bash_profile", "printf 'PATH=/greeting'; PATH=/from/profile:$PATH");
        QProcessEnvironment environment = desktopEnvironment(scratch);
        environment.insert("SHELL", "/bin/bash");
        QVERIFY(platform::loginShellSearchPath(environment).startsWith("/from/profile:"));
        environment.insert("SHELL", scratch.path("gone"));
        QCOMPARE(platform::loginShellSearchPath(environment), QString());
    }

    void readsAPathAsRelativeToTheServersFolder() {
        const Scratch scratch;
        const QString program = installProgram(scratch, "project/bin/server");
        QCOMPARE(platform::findProgram("bin/server", desktopEnvironment(scratch), scratch.path("project"))
                     .value()
                     .path,
                 program);
    }

    void saysWhatIsWrongAndWhereItLooked() {
        const Scratch scratch;
        const auto errorOf = [&](const QString& program) {
            return platform::findProgram(program, desktopEnvironment(scratch)).error().message;
        };
        VERIFY_CONTAINS(errorOf("no-such-server"), "'no-such-server' was not found");
        VERIFY_CONTAINS(errorOf("no-such-server"), scratch.path("on-path"));
        VERIFY_CONTAINS(errorOf(scratch.write("server.py", "")), "is not executable");
        VERIFY_CONTAINS(errorOf(scratch.path()), "is a folder");
        VERIFY_CONTAINS(errorOf(scratch.path("gone")), "does not exist");
    }
};

REGISTER_TEST(ProgramSearchTest)

} // namespace toolsluice::test

#include "program_search_test.moc"
