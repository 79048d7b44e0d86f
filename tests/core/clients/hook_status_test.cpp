#include "core/clients/hooks/hook_trust.h"
#include "core/json/json.h"
#include "core/store/config/built_in_servers.h"
#include "tests/core/clients/hook_home.h"
#include "tests/support/registry.h"
#include "tests/support/requoted.h"

using namespace toolsluice;
using namespace toolsluice::test;
using clients::Action;

class HookStatusTest : public QObject {
    Q_OBJECT

    static void trust(const HookHome& home, const QByteArray& place, const QByteArray& more = {}) {
        home.write(".codex/config.toml",
                   "[hooks.state.'" + QDir::toNativeSeparators(home.path()).replace('\\', "\\\\").toUtf8() +
                       ":pre_tool_use:" + place + "']\ntrusted_hash = '" +
                       clients::codexHashOf(home.handler()).toUtf8() + "'\n" + more);
    }

private slots:
    void surveysTheClientsOnThisMachine() {
        const ClientHome home;
        home.write(".claude.json", "{}");
        home.write(".qwen/anything", "");
        home.write(".config/zed/settings.json", "{}");
        home.write("root/etc/codex/config.toml", "");
        QStringList ids;
        for (const clients::FoundHook& hook : clients::surveyHooks(home.setting(), home.config())) {
            ids << hook.client->id;
        }
        QCOMPARE(ids, QStringList({"claude-code", "qwen-code"}));
    }

    void countsOnlyRunsOfTheInstalledHook() {
        HookHome home("claude-code");
        const Instant now = ManualClock().now();
        VERIFY_OK(store::noteHookRun(home.setting().home, "claude-code", now));
        QVERIFY(!home.find().lastRun);
        QCOMPARE(home.change(Action::Protect), "");
        QVERIFY(!home.find().lastRun);
        QCOMPARE(home.find().toDo, "Restart each running Claude Code.");

        VERIFY_OK(store::noteHookRun(home.setting().home, "claude-code", now));
        QCOMPARE(home.change(Action::Protect), "");
        QVERIFY(home.find().lastRun == now);
        QCOMPARE(home.find().toDo, "");

        home.program = "/opt/bin/toolsluice";
        QCOMPARE(home.change(Action::Protect), "");
        QVERIFY(!home.find().lastRun);
    }

    void hashesAsCodexDoes() {
        // Codex 0.177.3 gave these in its answer to hooks/list.
        Json handler{{"type", "command"}, {"command", "true"}, {"timeout", 90}};
        QCOMPARE(clients::codexHashOf(handler),
                 "sha256:47269ec852b3eb4e2e0cfb75bacbbfb56066eca2c891678765da33bd6d31082e");
        handler["onFailure"] = "block";
        QCOMPARE(clients::codexHashOf(handler),
                 "sha256:8111e03583b0d186dabf925b735ca8d295e778d8fbccba729c3b68d218461528");
    }

    void findsItAmongCopilotsDisabledHooks() {
        // Copilot CLI 1.0.102 gave this in its answer to hooks.discover.
        QCOMPARE(clients::copilotHashOf({{"type", "command"}, {"timeoutSec", 90}, {"bash", "true"}}),
                 "81fb5860f0d2e28d40fcc193bf0bb958e774a89fddaa8f6fd92b4bbb2cfbb357");
        const HookHome home("copilot-cli");
        QCOMPARE(home.change(Action::Protect), "");
        home.write(".copilot/settings.json", "{'disabledHooks': ['81fb']}");
        QCOMPARE(home.status(), "installed");
        home.write(".copilot/settings.json",
                   "{'disabledHooks': ['" + clients::copilotHashOf(home.handler()).toUtf8() + "']}");
        QCOMPARE(home.status(), "switched-off");
    }

    void codexMustTrustThisVeryHook() {
        HookHome home("codex");
        home.write(home.path(), "{'hooks': {'PreToolUse': [{'hooks': []}]}}");
        QCOMPARE(home.change(Action::Protect), "");
        VERIFY_CONTAINS(home.find().toDo, "Hooks need review");
        QVERIFY(!QFileInfo::exists(home.scratch.path(".codex/config.toml")));
        trust(home, "0:0");
        QCOMPARE(home.status(), "needs-trust");
        trust(home, "1:0", "enabled = false\n");
        QCOMPARE(home.status(), "switched-off");
        trust(home, "1:0");
        QCOMPARE(home.status(), "installed");

        home.program = "/opt/bin/toolsluice";
        QCOMPARE(home.change(Action::Protect), "");
        QCOMPARE(home.status(), "needs-trust");
    }

    void namesTheSettingThatSwitchesItOff_data() {
        QTest::addColumn<QString>("client");
        QTest::addColumn<QString>("file");
        QTest::addColumn<QByteArray>("text");
        QTest::addColumn<QString>("setting");
        const auto row = [](const char* client, const char* file, const char* text, const char* setting) {
            QTest::addRow("%s %s", client, text) << client << file << QByteArray(text) << setting;
        };
        row("claude-code", ".claude/settings.json", "{'disableAllHooks': true}", "disableAllHooks");
        row("claude-code", ".claude/settings.json", "{'disableAllHooks': false}", "");
        row("claude-code", "root/etc/claude-code/managed-settings.json", "{'allowManagedHooksOnly': true}",
            "allowManagedHooksOnly");
        row("codex", ".codex/config.toml", "[features]\nhooks = false", "features.hooks");
        row("gemini-cli", ".gemini/settings.json", "{'hooksConfig': {'enabled': false}}",
            "hooksConfig.enabled");
        row("gemini-cli", ".gemini/settings.json", "{'hooksConfig': {'disabled': ['a', 'toolsluice']}}",
            "hooksConfig.disabled");
        row("gemini-cli", ".gemini/settings.json", "{'hooksConfig': {'disabled': ['a']}}", "");
        row("copilot-cli", ".copilot/settings.json", "{'disableAllHooks': true}", "disableAllHooks");
        row("qwen-code", ".qwen/settings.json", "{'disableAllHooks': true}", "disableAllHooks");
    }
    void namesTheSettingThatSwitchesItOff() {
        QFETCH(QString, client);
        QFETCH(QString, file);
        QFETCH(QByteArray, text);
        QFETCH(QString, setting);
        const HookHome home(client);
        const QString path = home.write(file, text);
        QCOMPARE(home.status(), "not-installed");
        QCOMPARE(home.change(Action::Protect), "");
        QCOMPARE(home.status(), setting.isEmpty() ? "installed" : "switched-off");
        VERIFY_CONTAINS(home.find().toDo, setting.isEmpty() ? "Restart" : setting + "\" in " + path);
    }

    void tellsOfEachFileThatItReads() {
        const HookHome home("codex");
        QCOMPARE(home.change(Action::Protect), "");
        QStringList seen;
        clients::surveyHooks(home.setting(), home.config(), [&](const QString& path) { seen << path; });
        for (const QString& path :
             {home.path(), home.scratch.path(".codex/config.toml"), home.scratch.path(".gemini"),
              store::hookStampPath(home.setting().home, "codex")}) {
            QVERIFY2(seen.contains(path), qPrintable(path));
        }
    }
};

REGISTER_TEST(HookStatusTest)

#include <QDir>

#include "hook_status_test.moc"
