#include "gui/pages/clients/hook_changes.h"

#include "core/base/text.h"
#include "core/clients/config_file.h"
#include "core/effects/built_in_tools.h"
#include "core/policy/presets/recommend.h"
#include "gui/state/built_in.h"
#include "gui/state/short_paths.h"
#include "gui/widgets/banner.h"
#include "gui/widgets/line_diff.h"

#include <QBoxLayout>
#include <QFileInfo>
#include <QLocale>
#include <QPlainTextEdit>

namespace toolsluice::gui {

namespace {

QPlainTextEdit* makeChangedLines(const clients::HookChange& change, const QString& name) {
    constexpr int mostLines = 16;
    // The hook's command wraps.
    constexpr int wrappedLines = 4;
    std::vector<DiffLine> lines;
    for (const auto& [kind, text] : {std::pair(DiffLine::Kind::Removed, change.before),
                                     std::pair(DiffLine::Kind::Added, change.after)}) {
        for (const QString& line : text.split('\n', Qt::SkipEmptyParts)) {
            lines.push_back({kind, line});
        }
    }
    QPlainTextEdit* box = makeCodeBox("hookLines", name);
    box->setLineWrapMode(QPlainTextEdit::WidgetWidth);
    box->setTabStopDistance(2 * box->fontMetrics().horizontalAdvance(' '));
    QTextCursor cursor(box->document());
    insertDiff(cursor, lines);
    box->moveCursor(QTextCursor::Start);
    setVisibleLines(box, std::min(static_cast<int>(lines.size()) + wrappedLines, mostLines));
    return box;
}

} // namespace

QLabel* problemLine(const QString& text) {
    QLabel* label = paragraph(visibleText(text));
    setTone(label, Tone::Danger);
    return label;
}

QString HookChanges::namesOf(const HookedClients& chosen) {
    QStringList names;
    std::ranges::transform(chosen, std::back_inserter(names), &clients::Client::name);
    return QLocale(QLocale::English).createSeparatedList(names);
}

QString HookChanges::policySentence(const store::Config& config, const HookedClients& chosen) {
    HookedClients keeping;
    HookedClients getting;
    for (const clients::Client* client : chosen) {
        const store::Server* server = config.findServer(builtInServerOf(*client));
        (server != nullptr && server->policyPath ? keeping : getting).push_back(client);
    }
    QStringList sentences;
    if (!getting.empty()) {
        const auto tools = policy::badgeTools(effects::BuiltInTools::of(getting.front()->id).definitions());
        sentences << tr("The shell, file and web tools of %1 get the recommended policy.\n%2")
                         .arg(namesOf(getting), policy::summaryOf(policy::Preset::Recommended, tools));
    }
    if (!keeping.empty()) {
        sentences << tr("The shell, file and web tools of %1 keep the policy that they have here.")
                         .arg(namesOf(keeping));
    }
    return sentences.join('\n');
}

QWidget* HookChanges::makePreview(const HookOutcome& outcome) {
    const QString& name = outcome.client->name;
    QFrame* card = makeSurface(Surface::Card);
    card->setObjectName("hookChange:" + outcome.client->id);
    auto* column = new QVBoxLayout(card);
    column->setContentsMargins(12, 10, 12, 10);
    auto* heading = new ElidedLabel(TextStyle::Strong, Qt::ElideMiddle);
    heading->setText(outcome.change ? visibleText(name + " · " + outcome.change->hook.path) : name);
    column->addWidget(heading);
    if (!outcome.change) {
        column->addWidget(problemLine(outcome.change.error().message));
        return card;
    }
    if (const QString& note = outcome.client->hook.value().note;
        !note.isEmpty() && outcome.change->hook.isInstalled()) {
        column->addWidget(paragraph(note, TextStyle::Caption));
    }
    if (!outcome.change->changesFile()) {
        column->addWidget(paragraph(tr("The file needs no change."), TextStyle::Muted));
    } else {
        column->addWidget(makeChangedLines(*outcome.change, tr("The lines that change for %1").arg(name)));
    }
    if (!outcome.change->warning.isEmpty()) {
        auto* warning = new Banner;
        column->addWidget(warning);
        warning->showMessage(Tone::Warning, withShortPaths(outcome.change->warning));
    }
    return card;
}

QWidgetList HookChanges::makeReport(clients::Action action, const HookOutcome& outcome,
                                    const store::Home& home) {
    const QString& name = outcome.client->name;
    if (!outcome.change) {
        return {problemLine(tr("✕ %1: %2").arg(name, outcome.change.error().message))};
    }
    const clients::FoundHook& hook = outcome.change->hook;
    QWidgetList lines{paragraph((action == clients::Action::Restore
                                     ? tr("✓ %1: its hook is taken out. Restart it if it is running.")
                                     : tr("✓ %1: its hook is installed."))
                                    .arg(name),
                                TextStyle::Strong)};
    if (!hook.toDo.isEmpty()) {
        lines << paragraph(visibleText(withShortPaths(hook.toDo)));
    }
    // A file that did not exist has none.
    if (const QString backups = clients::backupFolder(home, hook.path); QFileInfo::exists(backups)) {
        lines << paragraph(tr("The backup is in %1").arg(backups), TextStyle::Caption);
    }
    return lines;
}

} // namespace toolsluice::gui
