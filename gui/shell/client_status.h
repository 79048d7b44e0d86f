#pragma once

#include <QObject>

namespace toolsluice::gui {

class ClientSurvey;
class Sidebar;

/// Says on every page how the clients stand: how many are protected, what is amiss with a hook, and that
/// entries have moved.
class ClientStatus : public QObject {
    Q_OBJECT

public:
    /// `sidebar` owns it.
    ClientStatus(ClientSurvey& survey, Sidebar& sidebar);

signals:
    /// After each survey that found an entry, or a client that can have a hook.
    void clientsFound();

private:
    void showCount();
    void showHookStates();
    void alertToMovedEntries();

    ClientSurvey& m_survey;
    Sidebar& m_sidebar;
    bool m_hasMovedEntries = false;
};

} // namespace toolsluice::gui
