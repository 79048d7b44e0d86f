#include "tests/gui/support/activity_fixture.h"

#include "core/base/files.h"
#include "core/json/json.h"
#include "core/store/log/call_log.h"
#include "gui/pages/activity/call_model.h"
#include "tests/gui/support/driving.h"

#include <QTest>

namespace toolsluice::test {

QString restrictDemo(ScratchWorkspace& app) {
    app.addDemo();
    QString path = *app.workspace.config().findServer("demo")->policyPath;
    const QByteArray policy = R"({"version": "1", "default": "deny", "tools": {
        "list_containers": {},
        "execute_command_in_container": {"require": [{"conditions": [
            {"path": "args.command", "op": "command_in", "value": ["ls", "git status"]}]}]}}})";
    if (const auto written = writeFileAtomically(path, policy, NewFileAccess::OwnerOnly); !written) {
        qFatal("%s", qPrintable(written.error().message));
    }
    return path;
}

void ActivityFixture::show(QSize size) {
    showWindow(page, size);
}

qint64 ActivityFixture::seed(const SeededCall& call) {
    const Json arguments = json(call.arguments);
    const auto recorded =
        store::logCall(app.database,
                       {.server = call.server,
                        .grant = call.grant,
                        .session = "s",
                        .tool = call.tool,
                        .arguments = &arguments},
                       {.verdict = call.isBlocked ? policy::Verdict::Deny : policy::Verdict::Allow},
                       app.workspace.now() - call.age);
    if (!recorded) {
        qFatal("%s", qPrintable(recorded.error().message));
    }
    return *recorded;
}

void ActivityFixture::seedNumbered(int first, int last) {
    for (int number = first; number <= last; ++number) {
        seed({.tool = QString("tool-%1").arg(number), .isBlocked = true});
    }
}

void ActivityFixture::announce() {
    emit app.workspace.link().logChanged();
}

QTableView* ActivityFixture::list() const {
    return page.findChild<QTableView*>("callList");
}

int ActivityFixture::rowCount() const {
    return list()->model()->rowCount();
}

QString ActivityFixture::cell(int row, int column, int role) const {
    return list()->model()->index(row, column).data(role).toString();
}

QStringList ActivityFixture::tools() const {
    QStringList names;
    for (int row = 0; row < rowCount(); ++row) {
        names.append(toolAt(row));
    }
    return names;
}

QString ActivityFixture::topVisibleTool() const {
    return toolAt(list()->rowAt(0));
}

QString ActivityFixture::toolAt(int row) const {
    const bool leadsWithSummary =
        !static_cast<gui::CallModel*>(list()->model())->group(row).summary.isEmpty();
    const QString second = cell(row, gui::CallModel::CallColumn, gui::CallModel::SecondLineRole);
    return leadsWithSummary ? second.section(" · ", 0, 0) : cell(row, gui::CallModel::CallColumn);
}

void ActivityFixture::clickRow(int row) const {
    QTest::mouseClick(list()->viewport(), Qt::LeftButton, {},
                      list()->visualRect(list()->model()->index(row, gui::CallModel::CallColumn)).center());
}

} // namespace toolsluice::test
