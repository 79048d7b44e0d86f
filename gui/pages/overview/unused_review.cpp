#include "gui/pages/overview/unused_review.h"

#include "core/base/text.h"
#include "core/policy/model/edit.h"
#include "gui/state/workspace.h"
#include "gui/widgets/banner.h"

#include <QCheckBox>
#include <QDateTime>
#include <QScrollArea>
#include <QVBoxLayout>

namespace toolsluice::gui {

namespace {

QString reasonToHideUnused(const audit::ServerSummary& server) {
    const audit::UnusedTools& unused = server.unused.value();
    return UnusedReview::tr(
               "The log of %1 goes back to %2. Since then no agent has called %3 of its %4 tools. "
               "Hiding them all saves about %5 of %6 tokens in each request. Agents can neither "
               "see nor call a hidden tool.")
        .arg(server.name, QLocale().toString(localTime(unused.since), UnusedReview::tr("d MMM yyyy, HH:mm")),
             QLocale().toString(unused.names.size()), QLocale().toString(server.toolCount.value_or(0)),
             audit::describeTokens(unused.tokens), audit::describeTokens(server.tokens));
}

} // namespace

UnusedReview::UnusedReview(Workspace& workspace, const audit::ServerSummary& server, QWidget* parent)
    : EditReview(workspace, tr("Hide unused tools"), reasonToHideUnused(server), server.unused.value().edits,
                 parent),
      m_unused(server.unused.value()), m_ticked(m_unused.names), m_count(plainLabel({}, TextStyle::Strong)) {
    constexpr qsizetype longestName = 70;
    QList<QWidget*> ticks;
    for (const QString& name : std::as_const(m_unused.names)) {
        auto* tick = new QCheckBox(withoutMnemonics(visibleText(shortened(name, longestName))));
        tick->setObjectName("hideTool:" + name);
        tick->setChecked(true);
        connect(tick, &QCheckBox::toggled, this, [this, name](bool isTicked) {
            m_ticked.removeAll(name);
            if (isTicked) {
                m_ticked << name;
            }
            followTicks();
        });
        ticks << tick;
    }
    QScrollArea* list = makeCardList(0);
    setCards(list, ticks);
    list->setMinimumHeight(std::min(list->widget()->sizeHint().height(), 15 * fontMetrics().height()));

    auto* choices = new QWidget;
    auto* column = new QVBoxLayout(choices);
    column->setContentsMargins(0, 0, 0, 0);
    auto* warning = new Banner;
    column->addWidget(warning);
    column->addWidget(m_count);
    column->addWidget(list, 1);
    if (workspace.now() - m_unused.since < audit::minLoggedTime) {
        warning->showMessage(Tone::Warning,
                             tr("The log covers less than %L1 days, which is too short to tell "
                                "what agents need. Untick each tool that they may use.")
                                 .arg(audit::minLoggedTime.count()));
    }
    replaceChangeList(choices);
    followTicks();
}

void UnusedReview::followTicks() {
    std::vector<audit::PolicyEdit> edits = m_unused.edits;
    for (audit::PolicyEdit& edit : edits) {
        edit.after = edit.before.value();
        policy::setState(edit.after, m_ticked, policy::ToolState::Hide);
    }
    std::erase_if(edits, [](const audit::PolicyEdit& edit) { return edit.before == edit.after; });
    setEdits(std::move(edits));
    m_count->setText(tr("Hide %L1 of %L2").arg(m_ticked.size()).arg(m_unused.names.size()));
}

} // namespace toolsluice::gui
