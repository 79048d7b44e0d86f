#include "gui/pages/overview/overview_page.h"

#include "core/base/text.h"
#include "gui/approvals/modes.h"
#include "gui/pages/overview/action_list.h"
#include "gui/pages/overview/edit_review.h"
#include "gui/pages/overview/live_panel.h"
#include "gui/pages/overview/reach_table.h"
#include "gui/pages/overview/unused_review.h"
#include "gui/state/audit_monitor.h"
#include "gui/state/client_survey.h"
#include "gui/state/short_paths.h"
#include "gui/state/workspace.h"
#include "gui/widgets/banner.h"
#include "gui/widgets/prompts.h"

#include <QBoxLayout>
#include <QFileInfo>
#include <QScrollArea>

namespace toolsluice::gui {

OverviewPage::OverviewPage(ClientSurvey& survey, AuditMonitor& monitor, QWidget* parent)
    : QWidget(parent), m_survey(survey), m_workspace(survey.workspace()), m_monitor(monitor),
      m_summary(new ElidedLabel(TextStyle::Caption)),
      m_export(makeButton(tr("Export report…"), "exportReport")),
      m_protectAll(makeButton(tr("Protect all…"), "protectAll", ButtonStyle::Primary)),
      m_batches{{makeButton(tr("List all tools"), "listAll"), audit::FixKind::ListTools},
                {makeButton(tr("Enforce all"), "enforceAll"), audit::FixKind::StopObserving},
                {makeButton(tr("Update all…"), "updateAll"), audit::FixKind::EditPolicies}},
      m_problem(new Banner), m_findings(new ActionList("findings", ButtonStyle::Normal)),
      m_reach(new ReachTable), m_live(new LivePanel(m_workspace)) {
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
    connect(m_reach, &ReachTable::fixRequested, this, &OverviewPage::fixRequested);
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
    for (const Batch& batch : m_batches) {
        row->addWidget(batch.button);
        connect(batch.button, &QPushButton::clicked, this, [this, batch] { startBatch(batch); });
    }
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
    m_protectAll->setVisible(report && (m_survey.count(clients::Status::Unprotected) > 0 ||
                                        m_survey.selectHooks(clients::Action::Protect).size() > 1));
    for (const Batch& batch : m_batches) {
        batch.button->setVisible(fixesOf(batch).size() > 1);
    }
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
            tr("There is no server yet. Choose “Add server” in the sidebar, or protect a client "
               "on the Clients page."));
    } else {
        m_reach->setServers(report->servers);
    }
}

void OverviewPage::showFindings(const audit::Report& report) {
    if (report.findings.empty()) {
        m_findings->showNote(
            tr("Nothing was found in the clients and servers that Toolsluice knows. It "
               "sees a client's built-in tools, such as its own shell, only through a hook."));
        return;
    }
    std::vector<ActionList::Row> rows;
    rows.reserve(report.findings.size());
    for (const audit::Finding& finding : report.findings) {
        rows.push_back({finding.severity, finding.name, withShortPaths(finding.text), finding.fix.label,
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
        listTools({fix.server});
        break;
    case audit::FixKind::ProtectEntry:
    case audit::FixKind::InstallHook:
    case audit::FixKind::ReviewChanges:
    case audit::FixKind::OpenPolicy:
    case audit::FixKind::OpenGuardrails:
    case audit::FixKind::OpenSandbox:
    case audit::FixKind::TurnOnSandbox:
    case audit::FixKind::OpenClients:
        emit fixRequested(fix);
        break;
    }
}

std::vector<audit::Fix> OverviewPage::fixesOf(const Batch& batch) const {
    std::vector<audit::Fix> fixes;
    if (!m_monitor.report()) {
        return fixes;
    }
    QSet<QString> editedFiles;
    for (const audit::Finding& finding : m_monitor.report()->findings) {
        const audit::Fix& fix = finding.fix;
        if (fix.kind != batch.kind || (fix.kind == audit::FixKind::EditPolicies && !fix.isUpdate)) {
            continue;
        }
        QSet<QString> files;
        for (const audit::PolicyEdit& edit : fix.edits) {
            files << QFileInfo(edit.path).canonicalFilePath();
        }
        // Servers can share a file, and a second edit of it would undo the first.
        if (!editedFiles.intersects(files) && std::ranges::find(fixes, fix) == fixes.end()) {
            editedFiles += files;
            fixes.push_back(fix);
        }
    }
    return fixes;
}

void OverviewPage::startBatch(const Batch& batch) {
    const std::vector<audit::Fix> fixes = fixesOf(batch);
    QStringList servers;
    std::vector<audit::PolicyEdit> edits;
    for (const audit::Fix& fix : fixes) {
        servers << fix.server;
        std::ranges::copy(fix.edits, std::back_inserter(edits));
    }
    servers.removeDuplicates();
    if (batch.kind == audit::FixKind::EditPolicies) {
        const QString reason =
            tr("This updates the policies of %1. It keeps your own rules.").arg(servers.join(", "));
        (new EditReview(m_workspace, tr("Update %L1 policies").arg(edits.size()), reason, edits, this))
            ->open();
    } else if (batch.kind == audit::FixKind::ListTools) {
        listTools(servers);
    } else {
        for (const audit::Fix& fix : fixes) {
            startFix(fix);
        }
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

void OverviewPage::listTools(const QStringList& servers) {
    QDialog* progress =
        startProgress(servers.size() == 1 ? tr("Listing the tools of %1…").arg(servers.first())
                                          : tr("Listing the tools of %L1 servers…").arg(servers.size()));
    const auto pending = std::make_shared<QStringList>(servers);
    for (const QString& server : servers) {
        ToolCatalog& catalog = m_workspace.catalog(server);
        connect(progress, &QDialog::rejected, &catalog, &ToolCatalog::cancelScan);
        connect(&catalog, &ToolCatalog::stateChanged, progress,
                [this, progress, pending, server, servers, &catalog] {
                    if (catalog.state() != ToolCatalog::State::Scanning && pending->removeOne(server) &&
                        pending->isEmpty()) {
                        progress->hide();
                        progress->deleteLater();
                        tellOfFailedListings(servers);
                    }
                });
        catalog.scan();
    }
}

void OverviewPage::tellOfFailedListings(const QStringList& servers) {
    constexpr qsizetype longestCause = 200;
    QStringList failed;
    QStringList causes;
    for (const QString& server : servers) {
        if (const ToolCatalog& catalog = m_workspace.catalog(server);
            catalog.state() == ToolCatalog::State::Failed) {
            failed << server;
            causes << server + ": " + shortened(catalog.failure().cause, longestCause);
        }
    }
    if (failed.size() > 1) {
        tell(this, tr("The tools of %L1 servers could not be listed").arg(failed.size()), causes.join('\n'));
    } else if (failed.size() == 1) {
        const mcp::DiscoveryFailure& why = m_workspace.catalog(failed.first()).failure();
        ask(this, tr("The tools of %1 could not be listed").arg(failed.first()),
            (why.cause + "\n\n" + why.serverStderr.right(600)).trimmed(),
            {{tr("Open the server"), "openFailedServer", ButtonStyle::Primary,
              [this, server = failed.first()] { emit serverRequested(server); }}});
    }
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
    (new UnusedReview(m_workspace, *found, this))->open();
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
