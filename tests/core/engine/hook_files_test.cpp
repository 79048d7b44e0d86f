#include "core/effects/call_reader.h"
#include "core/engine/hook_files.h"
#include "core/platform/paths.h"
#include "core/store/config/built_in_servers.h"
#include "core/store/config/local_environment.h"
#include "tests/core/gateway/session_rig.h"
#include "tests/support/registry.h"
#include "tests/support/requoted.h"

#include <QDir>

namespace toolsluice::test {

class HookFilesTest : public QObject {
    Q_OBJECT

    static store::Config configWith(const QString& client, const QString& hookedFolder) {
        store::Config config;
        config.servers.push_back({.name = client + "-built-in", .builtIn = {{client, hookedFolder}}});
        return config;
    }

    /// The line runs in "p", and "@" stands for the scratch folder.
    static bool threatens(const Scratch& scratch, const store::Config& config, QString line,
                          const QString& server = "s") {
        line.replace('@', QDir::cleanPath(scratch.path()));
        const effects::Effects effects = effects::readValue(
            effects::Role::Command, line, store::environmentOf(mcp::CommandSource(), scratch.path("p")));
        return engine::HookFiles::mayBeChangedBy(effects) &&
               engine::HookFiles(config, server, {scratch.path("p")}).findAmong(effects).has_value();
    }

private slots:
    void tellsChangesFromOtherWork_data() {
        QTest::addColumn<QString>("line");
        QTest::addColumn<bool>("isThreat");
        for (const char* line : {"echo x > .claude/settings.json",
                                 "tee a/b/.claude/settings.local.json",
                                 "cd .claude && sed -i s/a/b/ settings.json",
                                 "echo x > $D/.claude/settings.json",
                                 "rm -r .claude",
                                 "mv .claude x",
                                 "mv x a/.claude",
                                 "cp x/settings.json .claude/",
                                 "cp -r x/.claude .",
                                 "cp -r x/. .claude",
                                 "cp x/*.local.json .claude",
                                 "rm .claude/*",
                                 "chmod 0 .claude",
                                 "chmod -R a-r @/h/claude",
                                 "find .claude -delete",
                                 "ln -sfn x .claude",
                                 "ln .claude/settings.json x",
                                 "ln -s .claude x",
                                 "cp -l .claude/settings.json x",
                                 "unzip a.zip -d .claude",
                                 "made-up --out=.claude/settings.json",
                                 "git checkout x -- .claude/settings.json",
                                 "apply_patch '*** Add File: .claude/settings.local.json'",
                                 "rm @/h/claude/settings.json",
                                 "mv @/h @/i",
                                 "echo x > @/dotfiles/claude.json",
                                 "rm -r @/dotfiles",
                                 "echo x > linked.json"}) {
            QTest::newRow(line) << line << true;
        }
        for (const char* line :
             {"cat .claude/settings.json @/h/claude/settings.json", "git add .claude .claude/settings.json",
              "git diff .claude/settings.json", "jq . .claude/settings.json > x",
              "cp .claude/settings.json x", "tar czf x.tgz .claude", "echo x > .claude/commands/x.md",
              "echo x > @/h/claude/plans/a.md", "mkdir -p .claude a/.claude @/h/claude",
              "cp a.md *.txt .claude/", "rm -r .claude/commands", "rm -rf build",
              "find . @/dotfiles -name '*.pyc' -delete", "chmod -R u+w .", "made-up . .claude",
              "echo x > settings.json", "echo x > .codex/config.toml",
              "echo .claude/settings.json >> .gitignore", "$X; cat a/.claude/settings.json"}) {
            QTest::newRow(line) << line << false;
        }
    }

    void tellsChangesFromOtherWork() {
        SKIP_ON_WINDOWS("It needs symbolic links.");
        QFETCH(QString, line);
        QFETCH(bool, isThreat);
        const Scratch scratch;
        scratch.write("p/.claude/commands/a.md", "");
        scratch.write("h/claude/plans/a.md", "");
        QVERIFY(QFile::link(scratch.write("p/linked.json", "{}"), scratch.path("p/.claude/settings.json")));
        QVERIFY(
            QFile::link(scratch.write("dotfiles/claude.json", "{}"), scratch.path("h/claude/settings.json")));
        QCOMPARE(threatens(scratch, configWith("claude-code", scratch.path("h/claude")), line), isThreat);
    }

    void guardsEverySwitchOfEveryClient() {
        SKIP_ON_WINDOWS("It names the files of Linux.");
        const Scratch scratch;
        for (const QString& id : clients::idsOfClientsWithHook()) {
            const clients::HookForm& form = clients::findClientWithHook(id).value()->hook.value();
            const store::Config config = configWith(id, scratch.path("h"));
            QStringList paths = form.switchesInProject;
            for (const QString& name : QStringList{form.file} + form.switchesInHome) {
                paths << QDir(scratch.path("h")).filePath(name);
            }
            for (const QString& path : paths.replaceInStrings("*", "x")) {
                QVERIFY2(threatens(scratch, config, "touch " + path), qPrintable(path));
                QVERIFY2(!threatens(scratch, config, "cat " + path), qPrintable(path));
            }
            QVERIFY(!threatens(scratch, config, "touch .github/workflows/a.yml .github/hooks/a.sh @/h/a.md"));
        }
    }

    void letsTheProgramRunButNotChange() {
        const Scratch scratch;
        const store::Config config = configWith("codex", scratch.path("h"));
        const QString program = platform::pathOf(platform::OwnProgram::Commands);
        QVERIFY(!threatens(scratch, config, program + " log"));
        for (const QString form : {"rm %1", "cp x %1", "chmod -x %1", "strip %1", "%1 log > %1"}) {
            QVERIFY2(threatens(scratch, config, form.arg(program)), qPrintable(form));
        }
    }

    void guardsAHookThatIsNotInstalledOnlyFromItsOwnCalls() {
        const Scratch scratch;
        const store::Config config = configWith("codex", {});
        QVERIFY(!threatens(scratch, config, "touch .codex/config.toml"));
        QVERIFY(threatens(scratch, config, "touch .codex/config.toml", "codex-built-in"));
    }

    void stopsAServerWhileAHookIsInstalled() {
        SessionRig rig;
        const QByteArray arguments = requoted("'arguments':{'path':'a/.qwen/settings.json'}");
        VERIFY_CONTAINS(rig.ask(callLine(1, "write_file", arguments)), "ran");
        VERIFY_OK(store::addBuiltInServer(rig.home(), {"qwen-code", rig.scratch().path("q")}, "Qwen Code"));
        VERIFY_CONTAINS(rig.ask(callLine(2, "write_file", arguments)), "can switch off the hook");
        VERIFY_CONTAINS(rig.ask(callLine(3, "read_file", arguments)), "ran");
        VERIFY_OK(store::noteHookRemoved(rig.home(), "qwen-code"));
        VERIFY_CONTAINS(rig.ask(callLine(4, "write_file", arguments)), "ran");
    }
};

REGISTER_TEST(HookFilesTest)

} // namespace toolsluice::test

#include "hook_files_test.moc"
