#pragma once

#include <QWidget>

#include <array>

class QLabel;
class QPushButton;

namespace toolsluice::gui {

class Banner;
class PolicyDraft;
class SandboxDraft;
class SandboxPanel;
class SandboxRow;
class SandboxStatus;
class SegmentedControl;
class ToolCatalog;

/// The Sandbox tab: the switch, and the folders and hosts that the server itself may reach.
class SandboxView : public QWidget {
    Q_OBJECT

public:
    SandboxView(PolicyDraft& draft, const ToolCatalog& catalog);

    /// As if the user had used the switch.
    void turnOn();
    /// Adds the entries that are typed and not yet entered. Returns false if one is refused.
    bool takeTyping();

signals:
    void applyRequested();

protected:
    void showEvent(QShowEvent* event) override;

private:
    QWidget* makeSwitchCard();
    QWidget* makeFoldersCard();
    QWidget* makeHostsCard();
    void chooseAllHosts(bool reachesAll);
    void reconsider();
    void refresh();
    QString describeState() const;
    QString describeHosts() const;
    QString describeOtherLayers() const;

    PolicyDraft& m_draft;
    const ToolCatalog& m_catalog;
    SandboxDraft* m_sandbox;
    SegmentedControl* m_switch;
    QLabel* m_state;
    QLabel* m_otherLayers;
    QPushButton* m_try;
    SandboxStatus* m_status;
    std::array<SandboxRow*, 3> m_rows;
    QLabel* m_foldersNote;
    QLabel* m_warnings;
    Banner* m_exposed;
    SegmentedControl* m_hostsChoice;
    QLabel* m_hostsNote;
    /// The list that "All hosts" has replaced.
    QStringList m_formerHosts;
    /// Hidden for a server that is not started here.
    QWidgetList m_localParts;
    SandboxPanel* m_panel;
};

} // namespace toolsluice::gui
