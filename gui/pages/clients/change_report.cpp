#include "gui/pages/clients/change_report.h"

#include "core/base/text.h"
#include "core/clients/config_file.h"
#include "gui/state/workspace.h"
#include "gui/widgets/controls.h"

namespace toolsluice::gui {

namespace {

/// Takes the client, its entries and what to do next.
QString doneSentenceOf(clients::Action action) {
    const std::array sentences{ChangeReport::tr("✓ %1: protected %2. %3"),
                               ChangeReport::tr("✓ %1: restored %2. %3"),
                               ChangeReport::tr("✓ %1: updated %2. %3")};
    return sentences.at(static_cast<std::size_t>(action));
}

/// Empty if all went well.
QString problemOf(const clients::EntryChange& change) {
    if (change.problem) {
        return change.problem->message;
    }
    return change.shadowing.isEmpty()
               ? QString()
               : ChangeReport::tr("It is wrapped, but not protected. %1").arg(change.shadowing);
}

QLabel* guardOutcomeLine(const Result<>& guarded) {
    return guarded ? paragraph(ChangeReport::tr("✓ The guardrails for every server are in force."),
                               TextStyle::Strong)
                   : problemLine(ChangeReport::tr("The guardrails for every server were not added. %1")
                                     .arg(guarded.error().message));
}

} // namespace

ChangeReport::ChangeReport(Workspace& workspace, const ChangeOutcome& outcome) {
    for (const clients::FileOutcome& file : outcome.files) {
        addFile(outcome.action, file, workspace.home());
    }
    for (const HookOutcome& hook : outcome.hooks) {
        // A failure must not be out of sight.
        const QWidgetList report = HookChanges::makeReport(outcome.action, hook, workspace.home());
        m_lines = hook.change ? m_lines + report : report + m_lines;
        m_isComplete = m_isComplete && hook.change;
    }
    m_lines += m_unchecked;
    for (const QString& path : outcome.skippedPaths) {
        m_lines << paragraph(tr("Skipped %1, which git tracks.").arg(visibleText(path)), TextStyle::Muted);
    }
    if (const auto notice = workspace.servers().secretsNotice(m_servers);
        notice && outcome.action == clients::Action::Protect) {
        m_lines << paragraph(*notice, TextStyle::Muted);
    }
    if (outcome.guarded) {
        m_lines.prepend(guardOutcomeLine(*outcome.guarded));
    }
}

void ChangeReport::addFile(clients::Action action, const clients::FileOutcome& outcome,
                           const store::Home& home) {
    QStringList changed;
    QStringList problems = outcome.changes ? QStringList() : QStringList{outcome.changes.error().message};
    for (const clients::EntryChange& change : outcome.changes.value_or(std::vector<clients::EntryChange>())) {
        const QString& name = change.server.entry.name;
        m_servers << change.server.server;
        const QString problem = problemOf(change);
        (problem.isEmpty() ? changed : problems) << (problem.isEmpty() ? name : name + ": " + problem);
        if (!change.problem && !change.whyUnchecked.isEmpty()) {
            m_unchecked << paragraph(
                visibleText(tr("It was not checked that %1 connects. %2").arg(name, change.whyUnchecked)),
                TextStyle::Muted);
        }
    }
    if (!changed.isEmpty()) {
        const clients::Client& client = *outcome.file.client;
        m_lines << paragraph(
            visibleText(doneSentenceOf(action).arg(client.name, changed.join(", "), client.afterEdit)),
            TextStyle::Strong);
        m_lines << paragraph(tr("The backup is in %1").arg(clients::backupFolder(home, outcome.file.path)),
                             TextStyle::Caption);
    }
    std::ranges::transform(problems, std::back_inserter(m_lines), problemLine);
    m_isComplete = m_isComplete && problems.isEmpty();
}

} // namespace toolsluice::gui
