#pragma once

#include "gui/pages/clients/found_tools.h"

#include <QWidget>

class QPushButton;
class QStackedWidget;

namespace toolsluice::gui {

class ChangeDialog;
struct ChangeRequest;

/// The built-in tools and the servers of the user's clients, and the way to protect or restore them.
class ClientsPage : public QWidget {
    Q_OBJECT

public:
    explicit ClientsPage(ClientSurvey& survey, QWidget* parent = nullptr);

    ChangeDialog* openChange(clients::Action action, const ServerChoice& choice,
                             const clients::SourceEdit& edit = {});
    /// Installs or updates the hook, or takes it out.
    ChangeDialog* openHookChange(clients::Action action, const clients::Client* client);
    void protectAll();

signals:
    void serverRequested(const QString& server);

private:
    ChangeDialog* open(ChangeRequest request);
    void changeAll(clients::Action action);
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
