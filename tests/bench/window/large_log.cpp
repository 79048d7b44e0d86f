#include "gui/pages/activity/call_chart.h"
#include "gui/pages/activity/log_overview.h"
#include "tests/bench/window/open_app.h"
#include "tests/gui/support/driving.h"

#include <QPushButton>
#include <QTableView>
#include <QTest>

#include <algorithm>
#include <map>
#include <span>

namespace toolsluice::bench {

namespace {

constexpr int launchesPerLog = 3;

struct FilterCase {
    QString label;
    /// Controls, and what to choose or type in each.
    std::vector<std::pair<QString, QString>> steps;
    bool findsRows = true;
};

std::vector<FilterCase> filterCases() {
    return {{"Allowed", {{"resultFilter", "Allowed"}}},
            {"Blocked", {{"resultFilter", "Blocked"}}},
            {"Waiting, no match", {{"resultFilter", "Waiting"}}, false},
            {"Server, common", {{"serverFilter", "server-1"}}},
            {"Server, one old row", {{"serverFilter", "rare-server"}}},
            {"Client, common", {{"clientFilter", "client-1"}}},
            {"Client, one old row", {{"clientFilter", "rare-client"}}},
            {"Tool, common", {{"toolFilter", "tool_1_1"}}},
            {"Tool, one old row", {{"toolFilter", "rare_tool"}}},
            {"Server and tool, no match", {{"serverFilter", "server-1"}, {"toolFilter", "tool_2_1"}}, false},
            {"Last hour", {{"timeFilter", "Last hour"}}},
            {"Last 30 days", {{"timeFilter", "Last 30 days"}}},
            {"An early bar of the chart", {{"timeFilter", "Last 30 days"}, {"callChart", {}}}},
            {"Search, common", {{"callSearch", "module_1"}}},
            {"Search, common, last 30 days", {{"timeFilter", "Last 30 days"}, {"callSearch", "module_1"}}},
            {"Search, one row in 1,000", {{"callSearch", "invoice"}}},
            {"Search, one old row", {{"callSearch", "needle"}}},
            {"Search, no match", {{"callSearch", "password"}}, false},
            {"Search for an id, no match", {{"callSearch", "3fa85f64c2b9"}}, false}};
}

/// Works the page's filters, and prints a line of figures for each.
class FilterTimer : public QObject {
public:
    explicit FilterTimer(OpenApp& app) : m_app(app) {
        app.page.findChild<QTableView*>("callList")->viewport()->installEventFilter(this);
        const auto* overview = app.page.findChild<gui::LogOverview*>();
        connect(overview, &gui::LogOverview::counted, this, [this] { m_countedAt = milliseconds(); });
        connect(overview, &gui::LogOverview::namesListed, this, [this] { m_isSettled = m_countedAt > 0; });
    }

    /// Prints the times to the first rows and to the chart, and the CPU time of all threads.
    void finish(const FilterCase& filter, double startMs, double startCpuMs) {
        waitFor("the first rows", [&] { return !m_app.feed.isLoading(); });
        if ((m_app.feed.model().rowCount() > 0) != filter.findsRows) {
            stop("The list is wrong for: " + filter.label);
        }
        QCoreApplication::sendPostedEvents();
        waitFor("the list to be painted", [&] { return m_isPainted || !filter.findsRows; });
        const double rowsAt = milliseconds();
        settle();
        print(QString("%1\t%2\t%3\t%4")
                  .arg(filter.label)
                  .arg(rowsAt - startMs)
                  .arg(m_countedAt - startMs)
                  .arg(milliseconds(CLOCK_PROCESS_CPUTIME_ID) - startCpuMs));
    }

    void measure(const FilterCase& filter) {
        for (const auto& [control, choice] : std::span(filter.steps).first(filter.steps.size() - 1)) {
            apply(control, choice);
            settle();
        }
        const double startMs = milliseconds();
        const double startCpuMs = milliseconds(CLOCK_PROCESS_CPUTIME_ID);
        apply(filter.steps.back().first, filter.steps.back().second);
        finish(filter, startMs, startCpuMs);
        m_app.page.findChild<QPushButton*>("clearFilters")->click();
        expectNewRows();
        settle();
    }

private:
    bool eventFilter(QObject* /*list*/, QEvent* event) override {
        m_isPainted = m_isPainted || (event->type() == QEvent::Paint && !m_app.feed.isLoading());
        return false;
    }

    void apply(const QString& control, const QString& choice) {
        QWidget* widget = test::find(&m_app.page, control);
        if (const auto* chart = qobject_cast<gui::CallChart*>(widget)) {
            QTest::mouseClick(widget, Qt::LeftButton, {}, chart->barRect(3).center());
        } else if (control == "callSearch") {
            test::typeInto(widget, choice + '\n');
        } else {
            test::choose(widget, choice);
        }
        expectNewRows();
    }

    void expectNewRows() {
        m_countedAt = 0;
        m_isPainted = false;
        m_isSettled = false;
    }

    void settle() {
        waitFor("the chart", [&] { return m_isSettled && !m_app.feed.isLoading(); });
    }

    OpenApp& m_app;
    double m_countedAt = 0;
    bool m_isPainted = false;
    bool m_isSettled = false;
};

/// What timeFilters() prints, over several launches.
class Launches {
public:
    explicit Launches(const EchoHome& home) {
        for (int launch = 0; launch < launchesPerLog; ++launch) {
            QProcess child;
            home.start(child, "bench-window", {"--started-at", QString::number(milliseconds(), 'f')});
            if (!child.waitForFinished(-1) || child.exitStatus() != QProcess::NormalExit ||
                child.exitCode() != 0) {
                stop("The window failed. " + child.readAllStandardError());
            }
            while (child.canReadLine()) {
                const QStringList cells = QString::fromUtf8(child.readLine()).trimmed().split('\t');
                for (int column = 1; column < cells.size(); ++column) {
                    m_figures[{cells.front(), column}].push_back(cells.at(column).toDouble());
                }
            }
        }
    }

    int median(const QString& label, int column) const {
        std::vector<double> figures = m_figures.at({label, column});
        std::ranges::sort(figures);
        return qRound(figures.at(figures.size() / 2));
    }

private:
    std::map<std::pair<QString, int>, std::vector<double>> m_figures;
};

FilterCase launchCase() {
    return {"From launch to Activity"};
}

} // namespace

void timeFilters(double startMs) {
    OpenApp app(store::Home::locate(std::nullopt));
    FilterTimer timer(app);
    timer.finish(launchCase(), startMs, 0);
    for (const FilterCase& filter : filterCases()) {
        timer.measure(filter);
    }
    print(QString("memory\t%1").arg(statusField("/proc/self/status", "VmHWM") * 1024 / 1'000'000));
}

void reportLargeLog(const EchoHome& small, const EchoHome& large) {
    const Launches few(small);
    const Launches many(large);
    print("| Filter | First rows of 10,000 | First rows of 1,000,000 | Chart of 10,000 | Chart of 1,000,000 "
          "| CPU for 1,000,000 |\n| --- | ---: | ---: | ---: | ---: | ---: |");
    std::vector<FilterCase> cases = filterCases();
    cases.insert(cases.begin(), launchCase());
    for (const FilterCase& filter : cases) {
        QString line = "| " + filter.label;
        for (const int column : {1, 2}) {
            line += QString(" | %1 ms | %2 ms")
                        .arg(few.median(filter.label, column))
                        .arg(many.median(filter.label, column));
        }
        print(line + QString(" | %1 ms |").arg(many.median(filter.label, 3)));
    }
    print(QString("\nPeak memory after all of them: %1 MB with 10,000 rows, %2 MB with 1,000,000.\n")
              .arg(few.median("memory", 1))
              .arg(many.median("memory", 1)));
}

} // namespace toolsluice::bench
