#include "gui/pages/overview/overview_page.h"

#include "gui/approvals/modes.h"
#include "gui/pages/overview/action_list.h"
#include "gui/pages/overview/edit_review.h"
#include "gui/pages/overview/live_panel.h"
#include "gui/pages/overview/reach_table.h"
#include "gui/state/audit_monitor.h"
#include "gui/state/client_survey.h"
#include "gui/state/workspace.h"
#include "gui/widgets/banner.h"
#include "gui/widgets/prompts.h"

#include <QBoxLayout>
#include <QDateTime>
#include <QScrollArea>

namespace toolsluice::gui {

OverviewPage::OverviewPage(ClientSurvey& survey, AuditMonitor& monitor, QWidget* parent)
    : QWidget(parent), m_survey(survey), m_workspace(survey.workspace()), m_monitor(monitor),
      m_summary(new ElidedLabel(TextStyle::Caption)),
      m_export(makeButton(tr("Export report…"), "exportReport")),
      m_protectAll(makeButton(tr("Protect all…"), "protectAll", ButtonStyle::Primary)), m_problem(new Banner),
      m_findings(new ActionList("findings", ButtonStyle::Normal)), m_reach(new ReachTable),
      m_live(new LivePanel(m_workspace)) {
    setObjectName("overviewPage");
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(0, 0, 0, 0);
    column->setSpacing(0);
    column->addWidget(makeHeader());
    column->addWidget(makeBody(), 1);

    connect(m_export, &QPushButton::clicked, this, &OverviewPage::exportReport);
    connect(m_protectAll, &QPushButton::clicked, this, &OverviewPage::protectAllRequested);
    connect(m_problem->addButton(tr("Try again"), "retryAudit"), &QPushButton::clicked, &monitor,
            &AuditMonitor::refresh);
    connect(m_findings, &ActionList::activated, this,
            [this](std::size_t index) { startFix(m_monitor.report()->findings.at(index).fix); });
    connect(m_reach, &ReachTable::serverRequested, this, &OverviewPage::serverRequested);
    connect(m_reach, &ReachTable::hideUnusedRequested, this, &OverviewPage::offerToHideUnused);
    connect(m_live, &LivePanel::activityRequested, this, &OverviewPage::activityRequested);
    connect(&monitor, &AuditMonitor::changed, this, &OverviewPage::showReport);
    connect(&monitor, &AuditMonitor::changed, m_live, &LivePanel::refresh);
    connect(&survey, &ClientSurvey::changed, this, &OverviewPage::showReport);
    // Observe mode ends by the clock, and no file changes then.
    connect(new Modes(m_workspace, this), &Modes::changed, &monitor, &AuditMonitor::refresh);
    showReport();
}

QWidget* OverviewPage::makeHeader() {
    QFrame* header = makeSurface(Surface::Header);
    auto* row = new QHBoxLayout(header);
    row->setContentsMargins(18, 0, 18, 0);
    row->setSpacing(10);
    row->addWidget(plainLabel(tr("Overview"), TextStyle::Title));
    row->addWidget(m_summary, 1);
    row->addWidget(m_export);
    row->addWidget(m_protectAll);
    return header;
}

QWidget* OverviewPage::makeBody() {
    QScrollArea* body = makeCardList();
    body->setHorizontalScrollBarPolicy(Qt::ScrollBarAsNeeded);
    auto* sections = new QVBoxLayout;
    sections->setSpacing(7);
    sections->addWidget(plainLabel(tr("To fix"), TextStyle::Section));
    sections->addWidget(m_problem);
    sections->addWidget(m_findings);
    sections->addSpacing(10);
    sections->addWidget(plainLabel(tr("What agents can reach"), TextStyle::Section));
    sections->addWidget(m_reach);
    sections->addSpacing(10);
    sections->addWidget(m_live);
    auto* column = static_cast<QVBoxLayout*>(body->widget()->layout());
    column->insertLayout(0, sections);
    column->setStretch(1, 1);
    return body;
}

void OverviewPage::showEvent(QShowEvent* /*event*/) {
    // Tools that were unused may have been called since.
    m_monitor.refresh();
}

void OverviewPage::showReport() {
    const std::optional<audit::Report>& report = m_monitor.report();
    const std::optional<Error>& problem = m_monitor.problem();
    m_summary->setText(report ? audit::summaryOf(*report) : QString());
    m_export->setEnabled(report.has_value());
    m_protectAll->setVisible(report && m_survey.count(clients::Status::Unprotected) > 0);
    m_findings->setHidden(problem.has_value());
    m_problem->setVisible(problem.has_value());
    if (problem) {
        m_problem->showMessage(
            Tone::Danger, tr("Nothing can be checked until this is put right. %1").arg(problem->message));
    }
    if (!report) {
        m_findings->showNote(tr("Checking your clients and policies…"));
        m_reach->showNote(problem ? tr("This is not known until the check succeeds.") : tr("Checking…"));
        return;
    }
    showFindings(*report);
    if (report->servers.empty()) {
        m_reach->showNote(
            tr("There is no server yet. Choose “Add server” in the sidebar, or point the Clients "
               "page to a client's config."));
    } else {
        m_reach->setServers(report->servers);
    }
}

void OverviewPage::showFindings(const audit::Report& report) {
    if (report.findings.empty()) {
        m_findings->showNote(tr("Nothing was found in the clients and servers that Toolsluice knows. It does "
                                "not see a client's built-in tools, such as its own shell."));
        return;
    }
    std::vector<ActionList::Row> rows;
    rows.reserve(report.findings.size());
    for (const audit::Finding& finding : report.findings) {
        rows.push_back({finding.severity, finding.name, finding.text, finding.fix.label,
                        "fix:" + finding.subject + ':' + finding.fix.label});
    }
    m_findings->setRows(std::move(rows));
}

void OverviewPage::startFix(const audit::Fix& fix) {
    switch (fix.kind) {
    case audit::FixKind::EditPolicies:
        reviewEdits(fix);
        break;
    case audit::FixKind::StopObserving:
        m_workspace.grants().stopObserving(fix.server, fix.grant);
        break;
    case audit::FixKind::ListTools:
        listTools(fix.server);
        break;
    case audit::FixKind::ProtectEntry:
    case audit::FixKind::ReviewChanges:
    case audit::FixKind::OpenPolicy:
    case audit::FixKind::OpenGuardrails:
    case audit::FixKind::OpenClients:
        emit fixRequested(fix);
        break;
    }
}

void OverviewPage::reviewEdits(const audit::Fix& fix) {
    const audit::Report& report = *m_monitor.report();
    if (std::ranges::any_of(report.servers, [&](const audit::ServerSummary& server) {
            return server.unused && server.unused->edits == fix.edits;
        })) {
        offerToHideUnused(fix.server);
        return;
    }
    // One edit can fix several findings.
    QStringList reasons;
    for (const audit::Finding& finding : report.findings) {
        if (finding.fix == fix) {
            reasons << finding.text;
        }
    }
    (new EditReview(m_workspace, fix.label, reasons.join('\n'), fix.edits, this))->open();
}

QDialog* OverviewPage::startProgress(const QString& title) {
    // It opens late, so a double click would start two.
    delete findChild<QDialog*>("progress", Qt::FindDirectChildrenOnly);
    return static_cast<QDialog*>(showProgress(this, title));
}

void OverviewPage::listTools(const QString& server) {
    ToolCatalog& catalog = m_workspace.catalog(server);
    QDialog* progress = startProgress(tr("Listing the tools of %1…").arg(server));
    connect(progress, &QDialog::rejected, &catalog, &ToolCatalog::cancelScan);
    connect(&catalog, &ToolCatalog::stateChanged, progress, [this, progress, server, &catalog] {
        if (catalog.state() == ToolCatalog::State::Scanning) {
            return;
        }
        catalog.disconnect(progress);
        progress->hide();
        progress->deleteLater();
        if (catalog.state() == ToolCatalog::State::Failed) {
            ask(this, tr("The tools of %1 could not be listed").arg(server),
                (catalog.failure().cause + "\n\n" + catalog.failure().serverStderr.right(600)).trimmed(),
                {{tr("Open the server"), "openFailedServer", ButtonStyle::Primary,
                  [this, server] { emit serverRequested(server); }}});
        }
    });
    catalog.scan();
}

void OverviewPage::offerToHideUnused(const QString& server) {
    // The report does not follow the log, and a tool that was called meanwhile must not be hidden.
    QDialog* progress = startProgress(tr("Reading the log…"));
    connect(&m_monitor, &AuditMonitor::settled, progress, [this, progress, server] {
        delete progress;
        reviewUnused(server);
    });
    m_monitor.refresh();
}

void OverviewPage::reviewUnused(const QString& server) {
    // The page says why there is no report.
    if (!m_monitor.report()) {
        return;
    }
    const std::vector<audit::ServerSummary>& servers = m_monitor.report()->servers;
    const auto found = std::ranges::find(servers, server, &audit::ServerSummary::name);
    if (found == servers.end() || !found->unused) {
        tell(this, tr("There is nothing to hide"), tr("%1 no longer has an unused tool.").arg(server));
        return;
    }
    const audit::UnusedTools& unused = *found->unused;
    const QString reason =
        tr("The log of %1 goes back to %2. Since then no agent has called %3 of its %4 tools. Hiding them "
           "saves "
           "about %5 of %6 tokens in each request, and agents can then neither see nor call them.")
            .arg(server, QLocale().toString(localTime(unused.since), tr("d MMM yyyy, HH:mm")),
                 QLocale().toString(unused.names.size()), QLocale().toString(found->toolCount.value_or(0)),
                 audit::describeTokens(unused.tokens), audit::describeTokens(found->tokens));
    (new EditReview(m_workspace, tr("Hide unused tools"), reason, unused.edits, this))->open();
}

void OverviewPage::exportReport() {
    const auto finish = [this](const Result<>& saved) {
        if (!saved) {
            tell(this, tr("The report was not saved"), saved.error().message);
        }
    };
    choosePath(this,
               {PathKind::FileToSave, tr("Export the report"), "toolsluice-audit.md", tr("Markdown (*.md)")},
               [this, finish, report = *m_monitor.report()](const QString& path) {
                   m_monitor.exportReport(report, path, {this, finish});
               });
}

} // namespace toolsluice::gui
