#pragma once

#include "gui/pages/clients/found_tools.h"

#include <QWidget>

class QPushButton;
class QStackedWidget;

namespace toolsluice::gui {

class ChangeDialog;
class SegmentedControl;

/// The servers in the user's MCP clients, and the way to protect or restore them.
class ClientsPage : public QWidget {
    Q_OBJECT

public:
    explicit ClientsPage(ClientSurvey& survey, QWidget* parent = nullptr);

    ChangeDialog* openChange(clients::Action action, const ServerChoice& choice);

signals:
    /// `tool` may be empty.
    void serverRequested(const QString& server, const QString& tool);

private:
    enum class View { Clients, Reach, Empty };

    QWidget* makeHeader();
    QWidget* makeEmptyView();
    void addPlace(bool isFolder);
    void openTool(const QString& server, const QString& tool);
    void refresh();

    ClientSurvey& m_survey;
    FoundTools* m_tools;
    SegmentedControl* m_viewChoice;
    QPushButton* m_restoreAll;
    QPushButton* m_protectAll;
    QStackedWidget* m_views;
};

} // namespace toolsluice::gui
