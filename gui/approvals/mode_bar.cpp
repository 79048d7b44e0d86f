#include "gui/approvals/mode_bar.h"

#include "gui/widgets/banner.h"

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
    // One of their buttons may be what brought us here.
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
        banner->showMessage(Tone::Caution, tr("Observing %1 on %2 until %3. Its policy is not enforced.")
                                               .arg(observation.grant, observation.server, end));
    } else {
        connect(banner->addButton(tr("Dismiss"), "dismissObservation"), &QPushButton::clicked, this,
                [this, observation] { m_modes.dismiss(observation); });
        banner->showMessage(Tone::Accent, tr("Observing %1 on %2 ended at %3. Its policy is enforced again.")
                                              .arg(observation.grant, observation.server, end));
    }
}

} // namespace toolsluice::gui
