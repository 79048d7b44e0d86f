#pragma once

#include "gui/state/client_survey.h"

#include <QFrame>

class QLabel;
class QPushButton;

namespace toolsluice::gui {

class SegmentedControl;

/// The switch for one client's built-in tools, and the state of its hook. It follows the survey.
class HookCard : public QFrame {
    Q_OBJECT

public:
    HookCard(ClientSurvey& survey, const clients::Client& client);

signals:
    /// The switch does not move until the hook has changed.
    void changeRequested(toolsluice::clients::Action action, const toolsluice::clients::Client* client);
    void serverRequested(const QString& name);

private:
    void refresh();

    ClientSurvey& m_survey;
    QString m_server;
    QLabel* m_state;
    QLabel* m_advice;
    QPushButton* m_update;
    QPushButton* m_policy;
    SegmentedControl* m_switch;
};

/// What stands above the cards: a title, a sentence, and an explanation that is folded away.
QWidget* makeHooksHeading();

} // namespace toolsluice::gui
