#include "gui/approvals/modes.h"

#include "core/store/config/modes.h"
#include "gui/state/workspace.h"

#include <QDateTime>
#include <QGuiApplication>
#include <QLocale>

#include <algorithm>

namespace toolsluice::gui {

Modes::Modes(Workspace& workspace, QObject* parent) : QObject(parent), m_workspace(workspace) {
    m_nextEnd.setSingleShot(true);
    m_nextEnd.setTimerType(Qt::PreciseTimer);
    connect(&m_nextEnd, &QTimer::timeout, this, &Modes::refresh);
    // The timer stands still while the machine sleeps, so a call or a visit to the app also checks the clock.
    connect(&workspace.link(), &link::AppListener::logChanged, this, &Modes::refresh);
    connect(qGuiApp, &QGuiApplication::applicationStateChanged, this, &Modes::refresh);
    connect(&workspace, &Workspace::configChanged, this, &Modes::refresh);
    refresh();
}

bool Modes::isObserving() const {
    return std::ranges::any_of(m_observations, &Observation::isOn);
}

QString Modes::endOf(const Observation& observation) const {
    const QDateTime end = localTime(observation.end);
    return QLocale().toString(end, end.date() == localTime(m_workspace.now()).date() ? "HH:mm" : "ddd HH:mm");
}

void Modes::setBlocksAll(bool blocksAll) {
    m_workspace.settings().setBlocksAll(blocksAll);
}

void Modes::stop(const Observation& observation) {
    m_workspace.grants().stopObserving(observation.server, observation.grant);
}

void Modes::dismiss(const Observation& observation) {
    m_workspace.grants().forgetObservation(observation.server, observation.grant);
}

void Modes::refresh() {
    const store::Config& config = m_workspace.config();
    std::vector<Observation> observations;
    for (const store::Grant& grant : config.grants) {
        if (grant.observesUntil && !grant.isRevoked) {
            observations.push_back({.server = grant.server,
                                    .grant = grant.label,
                                    .end = *grant.observesUntil,
                                    .isOn = store::isObserving(grant, m_workspace.now()),
                                    .keepsDenials = grant.keepsDenials});
        }
    }
    awaitNextEnd(observations);
    if (config.settings.blocksAll == m_blocksAll && observations == m_observations) {
        return;
    }
    m_blocksAll = config.settings.blocksAll;
    m_observations = std::move(observations);
    emit changed();
}

void Modes::awaitNextEnd(const std::vector<Observation>& observations) {
    // A QTimer counts milliseconds in an int.
    Duration wait = std::chrono::hours(24);
    m_nextEnd.stop();
    for (const Observation& observation : observations) {
        if (observation.isOn) {
            wait = std::clamp(observation.end - m_workspace.now(), Duration::zero(), wait);
            m_nextEnd.start(std::chrono::ceil<std::chrono::milliseconds>(wait));
        }
    }
}

} // namespace toolsluice::gui
