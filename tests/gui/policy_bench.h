#pragma once

#include "core/json/json.h"
#include "core/policy/model/edit.h"
#include "core/store/config/servers.h"
#include "core/store/policies/policy_files.h"
#include "gui/pages/policy/policy_page.h"
#include "gui/pages/policy/tools/tool_model.h"
#include "gui/pages/policy/tools/tool_table.h"
#include "tests/gui/support/driving.h"
#include "tests/gui/support/scratch_workspace.h"

#include <QPushButton>
#include <QTest>

namespace toolsluice::test {

constexpr const char* shopTools = R"([
{"name": "read_file", "description": "Reads a file.", "annotations": {"readOnlyHint": true},
 "inputSchema": {"type": "object", "properties": {"path": {"type": "string"}}}},
{"name": "write_file", "description": "Writes a file.", "inputSchema": {"type": "object", "properties": {
  "path": {"type": "string"}, "mode": {"enum": ["append", "replace"]}, "force": {"type": "boolean"}}}},
{"name": "sandbox.exec", "description": "Executes shell commands.", "inputSchema": {"type": "object",
 "properties": {"command": {"type": "string"}, "steps": {"type": "array", "items": {"type": "string"}}}}},
{"name": "create_refund", "description": "Refunds a payment.", "inputSchema": {"type": "object",
 "properties": {"reason": {"type": "string"}, "amount": {"type": "integer"}}}},
{"name": "browser_navigate", "description": "Goes to a web page.",
 "inputSchema": {"type": "object", "properties": {"url": {"type": "string"}}}}
])";

constexpr const char* openPolicy = R"({"version": "1", "default": "allow"})";

/// A policy page in a window of its own, for the server "demo".
struct PolicyBench : ScratchWorkspace {
    /// The real demo server, with the recommended policy.
    void openDemo() {
        addDemo();
        open();
    }

    /// Registers the server without starting it. A null `policy` gives it none.
    void registerServer(const QByteArray& policy,
                        const QStringList& command = {toolsluicePath(), "demo-server"}) {
        store::Server server{.name = "demo", .source = mcp::CommandSource{command.first(), command.mid(1)}};
        if (!policy.isNull()) {
            server.policyPath = scratch.write("policy.json", policy);
        }
        QVERIFY(store::addServer(workspace.home(), server).has_value());
        workspace.reloadConfig();
        QVERIFY(eventually([&] { return catalog().state() == gui::ToolCatalog::State::Unknown; }));
    }

    void openWith(const QByteArray& policy, const QByteArray& tools = shopTools) {
        registerServer(policy);
        catalog().adopt(readToolList(json(tools)).value());
        QVERIFY(eventually([&] { return catalog().state() == gui::ToolCatalog::State::Ready; }));
        open();
    }

    void open() {
        owner = std::make_unique<gui::PolicyPage>(workspace, "demo");
        page = owner.get();
        showWindow(*page, {1150, 820});
        if (opensTools) {
            choose(page, "tabs", "Tools");
        }
    }

    gui::ToolCatalog& catalog() { return workspace.catalog("demo"); }
    gui::ToolTable* table() const { return find<gui::ToolTable>(page); }
    /// These two first wait for the edits that are being saved.
    QString path() const {
        finishEdits();
        return workspace.config().findServer("demo")->policyPath.value();
    }
    policy::Policy onDisk() const { return store::loadPolicy(path()).value(); }
    QString applyText() const { return find<QPushButton>(page, "apply")->text(); }

    QStringList shownTools() const {
        const QAbstractItemModel* model = table()->model();
        QStringList names;
        for (int row = 0; row < model->rowCount(); ++row) {
            names << model->index(row, 0).data(gui::ToolModel::NameRole).toString();
        }
        return names;
    }

    int rowOf(const QString& tool) const { return static_cast<int>(shownTools().indexOf(tool)); }

    QString cell(const QString& tool, int column) const {
        return table()->model()->index(rowOf(tool), column).data().toString();
    }

    QString stateOf(const QString& tool) const { return cell(tool, gui::ToolModel::RuleColumn); }

    void select(const QString& tool, Qt::KeyboardModifiers modifiers = {}) const {
        const QRect cell = table()->visualRect(table()->model()->index(rowOf(tool), 0));
        QTest::mouseClick(table()->viewport(), Qt::LeftButton, modifiers, cell.center());
    }

    void clickState(const QString& tool, policy::ToolState state) const {
        QTest::mouseClick(table()->viewport(), Qt::LeftButton, {},
                          table()->stateRect(rowOf(tool), state).center());
    }

    bool comesToShow(const QString& text) const {
        return eventually([&] { return shownText(page).contains(text); });
    }

    /// The decision that the real gateway logs for the call.
    QString enforced(const QString& tool, const Json& arguments) const {
        call("demo", tool, compactJson(arguments));
        const QString row = scratch.run({"log", "--json"}).out.trimmed().section('\n', -1);
        return stringMember(json(row.toUtf8()), "decision").value();
    }

    bool opensTools = true;
    std::unique_ptr<gui::PolicyPage> owner;
    gui::PolicyPage* page = nullptr;
};

} // namespace toolsluice::test
