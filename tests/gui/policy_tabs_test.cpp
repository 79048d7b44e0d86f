#include "core/policy/format/writer.h"
#include "core/store/config/grants.h"
#include "gui/pages/policy/json/json_editor.h"
#include "gui/state/policy_draft.h"
#include "tests/gui/policy_bench.h"
#include "tests/support/rate_of.h"
#include "tests/support/registry.h"

#include <QClipboard>
#include <QDropEvent>
#include <QGuiApplication>
#include <QListWidget>
#include <QMimeData>
#include <QUndoStack>

using namespace toolsluice;
using namespace toolsluice::test;
using policy::ToolState;

namespace {

constexpr const char* closedPolicy = "{\"version\": 1, \"default\": \"deny\"}";

void pasteOver(QWidget* field, const QString& text) {
    QGuiApplication::clipboard()->setText(text);
    QTest::keyClick(field, Qt::Key_A, Qt::ControlModifier);
    QTest::keyClick(field, Qt::Key_V, Qt::ControlModifier);
}

void dropFileOn(QWidget* page, const QString& path) {
    QMimeData data;
    data.setUrls({QUrl::fromLocalFile(path)});
    QDragEnterEvent enter({300, 300}, Qt::CopyAction, &data, Qt::LeftButton, {});
    QCoreApplication::sendEvent(page, &enter);
    QVERIFY(enter.isAccepted());
    QDropEvent drop({300, 300}, Qt::CopyAction, &data, Qt::LeftButton, {});
    QCoreApplication::sendEvent(page, &drop);
}

void namePolicy(const PolicyBench& bench, const QString& command, const QString& name) {
    chooseFromMenu(bench.page, "policyPicker", command);
    typeInto(bench.page, "policyName", name);
    click(bench.page, "confirmName");
    bench.finishEdits();
}

} // namespace

class PolicyTabsTest : public QObject {
    Q_OBJECT

private slots:
    void keepsJsonAndBuilderInStep() {
        PolicyBench bench;
        bench.openWith(openPolicy);
        bench.clickState("write_file", ToolState::Ask);
        choose(bench.page, "tabs", "JSON");
        auto* editor = find<gui::JsonEditor>(bench.page);
        QCOMPARE(editor->exactText().toUtf8(), policy::writePolicy(bench.page->draft().policy()));
        QVERIFY(bench.comesToShow("1 warning"));
        screenshot(bench.page, "policy-json");

        const QString misspelt = editor->exactText().replace("ask_if", "denyif");
        pasteOver(editor, misspelt);
        QVERIFY(bench.comesToShow("1 error"));
        VERIFY_CONTAINS(find<QListWidget>(bench.page, "jsonProblems")->item(0)->text(),
                        "Line 6: Unknown key");
        QCOMPARE(editor->extraSelections().at(0).cursor.selectedText(), "\"denyif\"");
        screenshot(bench.page, "policy-json-error");
        choose(bench.page, "tabs", "Tools");
        QVERIFY(!bench.page->apply());
        QVERIFY(editor->isVisible());
        QCOMPARE(contentOf(bench.path()), openPolicy);

        choose(bench.page, "tabs", "Tools");
        bench.clickState("read_file", ToolState::Hide);
        choose(bench.page, "tabs", "JSON");
        VERIFY_CONTAINS(editor->exactText(), "\"hide\"");
        QTest::keyClick(editor, Qt::Key_Z, Qt::ControlModifier);
        QCOMPARE(editor->exactText(), misspelt);
        editor->goTo(misspelt.indexOf("denyif") + 4);
        QTest::keyClicks(editor, "_");
        choose(bench.page, "tabs", "Tools");
        QCOMPARE(bench.stateOf("write_file"), "Deny");
        click(bench.page, "apply");
        QCOMPARE(policy::settingOf(bench.onDisk(), "write_file").state, ToolState::Deny);
    }

    void typingKeepsInvisibleCharacters() {
        PolicyBench bench;
        bench.openWith("{\"version\": 1, \"default\": \"deny\", \"hide\": [\"a\\u00a0\\u202e\\u2029\"]}");
        choose(bench.page, "tabs", "JSON");
        auto* editor = find<gui::JsonEditor>(bench.page);
        VERIFY_CONTAINS(editor->exactText(), "\\u202e\\u2029");
        QCOMPARE(bench.page->undoStack()->count(), 0);
        QTest::keyClicks(editor, "  ");
        QCOMPARE(bench.page->undoStack()->count(), 1);
        QVERIFY(!bench.page->hasDraft());
    }

    void restoresAnEarlierVersion() {
        PolicyBench bench;
        bench.openWith(openPolicy);
        choose(bench.page, "tabs", "History");
        QVERIFY(bench.comesToShow("No versions yet"));
        choose(bench.page, "tabs", "Tools");
        for (const ToolState state : {ToolState::Ask, ToolState::Deny}) {
            bench.clickState("write_file", state);
            click(bench.page, "apply");
            bench.finishEdits();
        }
        choose(bench.page, "tabs", "History");
        QVERIFY(bench.comesToShow("write_file: Ask → Deny"));
        auto* versions = find<QListWidget>(bench.page, "versions");
        QCOMPARE(versions->count(), 3);
        QTest::keyClick(versions, Qt::Key_Down);
        QVERIFY(bench.comesToShow("write_file: Deny → Ask"));
        screenshot(bench.page, "policy-history");
        click(bench.page, "restore");
        applyLooser(bench.page);
        QCOMPARE(policy::settingOf(bench.onDisk(), "write_file").state, ToolState::Ask);
        QVERIFY(eventually([&] { return versions->count() == 4; }));
    }

    void managesNamedPolicies() {
        PolicyBench bench;
        bench.openDemo();
        const QString first = bench.path();
        VERIFY_OK(store::addGrant(bench.workspace.home(), "demo", "Cursor"));
        bench.workspace.reloadConfig();
        namePolicy(bench, "duplicatePolicy", "Default");
        QVERIFY(bench.comesToShow("already has a policy"));
        screenshot(find(bench.page, "policyNameDialog"), "policy-name");
        typeInto(bench.page, "policyName", "strict");
        click(bench.page, "confirmName");
        QVERIFY(bench.comesToShow("strict.json · no client uses it yet"));

        bench.clickState("list_containers", ToolState::Deny);
        namePolicy(bench, "renamePolicy", "locked");
        QVERIFY(bench.page->policyPath().endsWith("/locked.json"));
        click(bench.page, "apply");
        chooseFromMenu(bench.page, "policyPicker", "Use for “Cursor”");
        QVERIFY(!bench.call("demo", "list_containers", "{}", "Cursor").contains("dev-1"));
        VERIFY_CONTAINS(bench.call("demo", "list_containers"), "dev-1");
        chooseFromMenu(bench.page, "policyPicker", "deletePolicy");
        click(bench.page, "confirmDelete");
        bench.finishEdits();
        QVERIFY(bench.comesToShow("in use by the grant 'Cursor'"));
        chooseFromMenu(bench.page, "policyPicker", "assignToServer");
        QVERIFY(!bench.call("demo", "list_containers").contains("dev-1"));

        bench.clickState("list_containers", ToolState::Ask);
        chooseFromMenu(bench.page, "policyPicker", "default");
        click(bench.page, "applyDraft");
        click(bench.page, "confirmChanges");
        bench.finishEdits();
        QCOMPARE(bench.page->policyPath(), first);
        QCOMPARE(bench.stateOf("list_containers"), "Allow");
        QCOMPARE(policy::settingOf(bench.onDisk(), "list_containers").state, ToolState::Ask);
        chooseFromMenu(bench.page, "policyPicker", "deletePolicy");
        click(bench.page, "confirmDelete");
        bench.finishEdits();
        QVERIFY(!QFile::exists(first));
        QCOMPARE(bench.page->policyPath(), bench.path());

        namePolicy(bench, "newPolicy", "fresh");
        QVERIFY(bench.comesToShow("fresh.json"));
        QCOMPARE(bench.page->draft().policy(), policy::recommendedPolicy(bench.catalog().badgedTools()));
    }

    void asksBeforeItLeavesADraft() {
        PolicyBench bench;
        bench.openWith(openPolicy);
        const QString other = bench.scratch.write("other.json", closedPolicy);
        bench.page->showPolicy(other);
        bench.clickState("read_file", ToolState::Allow);
        bench.page->showRule("/default", bench.path());
        click(bench.page, "discardDraft");
        QCOMPARE(bench.page->policyPath(), bench.path());
        QCOMPARE(contentOf(other), closedPolicy);
    }

    void keepsApplyWholeInANarrowHeader() {
        PolicyBench bench;
        bench.openWith(openPolicy);
        bench.page->addTab("Extra", new QWidget);
        bench.clickState("write_file", ToolState::Deny);
        bench.page->resize(1024 - 210, 670);
        screenshot(bench.page, "policy-header-narrow");
        const QWidget* apply = find(bench.page, "apply");
        QVERIFY(eventually(
            [&] { return apply->width() >= apply->sizeHint().width() && !isShown(bench.page, "export"); }));
    }

    void importsByDropAndPaste() {
        PolicyBench bench;
        bench.openWith(openPolicy);
        dropFileOn(bench.page,
                   bench.scratch.write("dropped.json", QByteArray("\xEF\xBB\xBF") + closedPolicy));
        QCOMPARE(bench.stateOf("read_file"), "Deny");
        bench.page->undoStack()->undo();
        QGuiApplication::clipboard()->setText("```json\r\n" + QString(closedPolicy) + "\r\n```");
        QTest::keyClick(bench.table(), Qt::Key_V, Qt::ControlModifier);
        QCOMPARE(bench.stateOf("read_file"), "Deny");
        QCOMPARE(contentOf(bench.path()), openPolicy);
    }

    void refusesWhatIsTooLargeOrTooDeep() {
        PolicyBench bench;
        bench.openWith(openPolicy);
        const QByteArray large = closedPolicy + QByteArray(policy::maxPolicyBytes, ' ');
        const QByteArray deep = "{\"hide\": " + QByteArray(64, '[') + QByteArray(64, ']') + "}";
        for (const auto& [text, cause] : {std::pair(large, "16 MB"), std::pair(deep, "64 levels")}) {
            dropFileOn(bench.page, bench.scratch.write("refused.json", text));
            VERIFY_CONTAINS(shownText(bench.page), cause);
            click(bench.page, "dismissReport");
            QGuiApplication::clipboard()->setText(text);
            chooseFromMenu(bench.page, "more", "pastePolicy");
            VERIFY_CONTAINS(shownText(bench.page), cause);
            click(bench.page, "dismissReport");
            QVERIFY(!bench.page->hasDraft());
        }
        choose(bench.page, "tabs", "JSON");
        pasteOver(find(bench.page, "jsonText"), large);
        VERIFY_CONTAINS(shownText(bench.page), "16 MB");
        pasteOver(find(bench.page, "jsonText"), deep);
        QVERIFY(!bench.page->apply());
        VERIFY_CONTAINS(shownText(bench.page), "64 levels");
    }
};

REGISTER_TEST(PolicyTabsTest)

#include "policy_tabs_test.moc"
