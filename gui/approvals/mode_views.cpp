#include "gui/approvals/mode_views.h"

#include "gui/state/workspace.h"
#include "gui/widgets/banner.h"
#include "gui/widgets/controls.h"

#include <QCheckBox>
#include <QComboBox>
#include <QVBoxLayout>

namespace toolsluice::gui {

ModeBar::ModeBar(Workspace& workspace, QWidget* parent) : QWidget(parent), m_modes(workspace) {
    setObjectName("modeBar");
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(18, 12, 18, 0);
    connect(&m_modes, &Modes::changed, this, &ModeBar::refresh);
    refresh();
}

void ModeBar::refresh() {
    // The banners are deleted later, since one of their buttons may have caused this call.
    for (Banner* banner : std::exchange(m_banners, {})) {
        banner->hide();
        banner->deleteLater();
    }
    if (m_modes.blocksAll()) {
        Banner* banner = addBanner("blockAllBanner");
        connect(banner->addButton(tr("Resume calls"), "resumeCalls"), &QPushButton::clicked, this,
                [this] { m_modes.setBlocksAll(false); });
        banner->showMessage(Tone::Danger, tr("All calls are blocked, for every client and server."));
    }
    for (const Observation& observation : m_modes.observations()) {
        addObservation(observation);
    }
    setHidden(m_banners.isEmpty());
}

Banner* ModeBar::addBanner(const QString& objectName) {
    auto* banner = new Banner(this);
    banner->setObjectName(objectName);
    layout()->addWidget(banner);
    m_banners << banner;
    return banner;
}

void ModeBar::addObservation(const Observation& observation) {
    Banner* banner = addBanner("observeBanner");
    connect(banner->addButton(tr("Propose a policy…"), "proposePolicy"), &QPushButton::clicked, this,
            [this, observation] { emit proposalRequested(observation.server, observation.grant); });
    const QString end = m_modes.endOf(observation);
    if (observation.isOn) {
        connect(banner->addButton(tr("Stop observing"), "stopObserving"), &QPushButton::clicked, this,
                [this, observation] { m_modes.stop(observation); });
        banner->showMessage(
            Tone::Caution,
            (observation.keepsDenials
                 ? tr("Observing %1 on %2 until %3. Denials stay in force, and most questions are skipped.")
                 : tr("Observing %1 on %2 until %3. Its policy is not enforced."))
                .arg(observation.grant, observation.server, end));
    } else {
        connect(banner->addButton(tr("Dismiss"), "dismissObservation"), &QPushButton::clicked, this,
                [this, observation] { m_modes.dismiss(observation); });
        banner->showMessage(Tone::Accent,
                            tr("Observing %1 on %2 ended at %3. Its whole policy is in force again.")
                                .arg(observation.grant, observation.server, end));
    }
}

ObserveDialog::ObserveDialog(Workspace& workspace, const QString& server, const QString& grant,
                             QWidget* parent)
    : Sheet(tr("Observe %1 on %2").arg(grant, server), "observeDialog", parent) {
    auto* length = new QComboBox;
    length->setObjectName("observeLength");
    length->addItem(tr("15 minutes"), 15);
    length->addItem(tr("1 hour"), 60);
    length->addItem(tr("8 hours"), 8 * 60);
    length->addItem(tr("24 hours"), 24 * 60);
    length->setCurrentIndex(1);
    auto* warning = new Banner;
    auto* problem = new Banner;
    body()->addWidget(paragraph(tr("Work as usual while Toolsluice watches. Afterwards it can propose a "
                                   "policy that allows what it saw and little else.")));
    body()->addLayout(labelledField(tr("Observe for"), length));
    auto* lift = new QCheckBox(tr("Also let through the calls that the policy denies"));
    lift->setObjectName("liftDenials");
    body()->addWidget(lift);
    body()->addWidget(warning);
    body()->addWidget(problem);
    body()->addStretch();
    const auto explain = [warning](bool lifts) {
        warning->showMessage(
            lifts ? Tone::Danger : Tone::Accent,
            lifts ? tr("Nothing is denied meanwhile, not even secret files or what “Every server” stops. "
                       "Only Destructive and Financial tools still ask you first.")
                  : tr("Denials and limits stay in force. You are asked only about Destructive and Financial "
                       "tools, and about what a guardrail's Ask list names."));
    };
    connect(lift, &QCheckBox::toggled, this, explain);
    explain(false);

    addCancelButton(tr("Cancel"));
    QPushButton* start = addButton(tr("Start observing"), "startObserving", ButtonStyle::Primary);
    connect(start, &QPushButton::clicked, this, [this, &workspace, server, grant, length, lift, problem] {
        const Instant until = workspace.now() + std::chrono::minutes(length->currentData().toInt());
        workspace.grants().startObserving(server, grant, until,
                                          lift->isChecked() ? store::Denials::Lift : store::Denials::Keep,
                                          {this, beginSaving(problem)});
    });
}

} // namespace toolsluice::gui
