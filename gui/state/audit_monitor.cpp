#include "gui/state/audit_monitor.h"

#include "core/audit/audit.h"
#include "core/base/files.h"
#include "core/policy/format/reader.h"
#include "core/store/config/file_watch.h"
#include "core/store/policies/layer_files.h"
#include "core/store/policies/policy_watch.h"
#include "gui/state/client_survey.h"
#include "gui/state/workspace.h"

namespace toolsluice::gui {

struct AuditMonitor::Outcome {
    /// The files that the report depends on.
    QStringList paths;
    /// Nothing if no audit was needed.
    std::optional<Result<audit::Report>> report;
};

/// What is kept from one audit to the next.
struct AuditMonitor::Auditor {
    std::map<QString, store::FileWatch> files;
    store::ToolUse use;

    bool refreshFiles() {
        bool hasChanged = false;
        for (auto& file : files) {
            hasChanged = file.second.refresh() || hasChanged;
        }
        return hasChanged;
    }

    Outcome run(store::Database& database, const store::Config& config,
                const std::vector<clients::FoundFile>& clientFiles,
                const std::vector<clients::FoundHook>& hooks, Instant now) {
        QStringList paths = store::policiesInUse(config).keys();
        paths << store::layerPathsAround(database.home(), paths) << store::toolStampPath(database.home());
        std::erase_if(files, [&](const auto& file) { return !paths.contains(file.first); });
        for (const QString& path : std::as_const(paths)) {
            if (const auto [file, isNew] = files.try_emplace(path, path, policy::maxPolicyBytes); isNew) {
                file->second.refresh();
            }
        }
        return {paths, store::readToolUse(database, use).and_then([&](const store::ToolUse& read) {
                    use = read;
                    return audit::audit(database, config, clientFiles, hooks, use, now);
                })};
    }
};

AuditMonitor::AuditMonitor(ClientSurvey& survey, QObject* parent)
    : QObject(parent), m_survey(survey), m_workspace(survey.workspace()),
      m_auditor(std::make_shared<Auditor>()) {
    connect(&m_workspace, &Workspace::configChanged, this, &AuditMonitor::refresh);
    connect(&survey, &ClientSurvey::changed, this, &AuditMonitor::refresh);
    connect(&m_workspace.link(), &link::AppListener::logChanged, this, [this] {
        // The database may work again.
        if (m_problem) {
            refresh();
        }
    });
    connect(&m_watcher, &platform::PathWatcher::mayHaveChanged, this, [this] { request(Need::CheckFiles); });
}

void AuditMonitor::setActive(bool isActive) {
    m_isActive = isActive;
    request(Need::None);
}

void AuditMonitor::refresh() {
    request(Need::Audit);
}

void AuditMonitor::request(Need need) {
    m_need = std::max(m_need, need);
    if (m_need == Need::None || m_isRunning || !m_isActive || !m_survey.hasLoaded()) {
        return;
    }
    m_isRunning = true;
    const auto work = [auditor = m_auditor, isDue = std::exchange(m_need, Need::None) == Need::Audit,
                       config = m_workspace.config(), problem = m_workspace.configProblem(),
                       clientFiles = m_survey.files(), hooks = m_survey.hooks(),
                       now = m_workspace.now()](store::Database& database) {
        if (problem) {
            return Outcome{.report = Result<audit::Report>(failure(*problem))};
        }
        return auditor->refreshFiles() || isDue ? auditor->run(database, config, clientFiles, hooks, now)
                                                : Outcome();
    };
    m_workspace.queues().run(Queue::Audit, work,
                             Reply<Outcome>{this, [this](const Outcome& outcome) { take(outcome); }});
}

void AuditMonitor::take(const Outcome& outcome) {
    m_isRunning = false;
    if (outcome.report) {
        if (std::exchange(m_watchedPaths, outcome.paths) != outcome.paths) {
            m_watcher.watchAll(m_watchedPaths);
            // A file may have changed after the audit read it and before it was watched.
            m_need = std::max(m_need, Need::CheckFiles);
        }
        const Result<audit::Report>& taken = *outcome.report;
        if (taken ? m_report != *taken : m_problem != taken.error()) {
            m_report = taken ? std::optional(*taken) : std::nullopt;
            m_problem = taken ? std::nullopt : std::optional(taken.error());
            emit changed();
        }
    }
    request(Need::None);
    if (!m_isRunning) {
        emit settled();
    }
}

void AuditMonitor::exportReport(const audit::Report& report, const QString& path, const Reply<>& reply) {
    const auto work = [report, path, now = m_workspace.now()](const store::Home& /*home*/) {
        return writeFileAtomically(path, audit::toMarkdown(report, now).toUtf8(), NewFileAccess::Usual);
    };
    m_workspace.queues().edit(Queue::Audit, work, reply);
}

} // namespace toolsluice::gui
