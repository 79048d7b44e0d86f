#pragma once

#include "gui/pages/activity/activity_page.h"
#include "tests/gui/support/scratch_workspace.h"

#include <QTableView>

namespace toolsluice::test {

/// Gives the demo server a policy that allows listing, and only the commands `ls` and `git status`.
/// Returns the policy's path.
QString restrictDemo(ScratchWorkspace& app);

/// A call as a gateway would log it.
struct SeededCall {
    QString tool;
    QByteArray arguments = "{}";
    bool isBlocked = false;
    QString server = "files";
    QString grant = "Cursor";
    Duration age{};
};

/// The Activity page on a scratch home, at its size in the smallest window.
struct ActivityFixture {
    explicit ActivityFixture(Clock clock = systemTime) : app(std::move(clock)), page(app.workspace) {}

    void show(QSize size = {814, 700});
    /// Writes straight to the log, and returns the row's id.
    qint64 seed(const SeededCall& call);
    /// Calls named "tool-N", for N from `first` to `last`.
    void seedNumbered(int first, int last);
    /// As a gateway does after writing.
    void announce();

    QTableView* list() const;
    int rowCount() const;
    QString cell(int row, int column, int role = Qt::DisplayRole) const;
    /// The tools listed, from the top.
    QStringList tools() const;
    QString toolAt(int row) const;
    QString topVisibleTool() const;
    void clickRow(int row) const;

    ScratchWorkspace app;
    gui::ActivityPage page;
};

} // namespace toolsluice::test
