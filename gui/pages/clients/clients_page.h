#pragma once

#include "gui/pages/clients/found_tools.h"

#include <QWidget>

class QPushButton;
class QStackedWidget;

namespace toolsluice::gui {

class ChangeDialog;

/// The servers in the user's MCP clients, and the way to protect or restore them.
class ClientsPage : public QWidget {
    Q_OBJECT

public:
    explicit ClientsPage(ClientSurvey& survey, QWidget* parent = nullptr);

    ChangeDialog* openChange(clients::Action action, const ServerChoice& choice,
                             const clients::SourceEdit& edit = {});
    void protectAll();

signals:
    void serverRequested(const QString& server);

private:
    QWidget* makeHeader();
    QWidget* makeEmptyView();
    void addPlace(bool isFolder);
    void refresh();

    ClientSurvey& m_survey;
    FoundTools* m_tools;
    QPushButton* m_restoreAll;
    QPushButton* m_protectAll;
    QStackedWidget* m_views;
};

} // namespace toolsluice::gui
