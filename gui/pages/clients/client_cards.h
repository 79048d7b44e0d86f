#pragma once

#include "gui/state/client_survey.h"

#include <QScrollArea>

namespace toolsluice::gui {

/// Two lists of cards: the built-in tools and the servers that clients use, and the clients' config files.
class ClientCards : public QWidget {
    Q_OBJECT

public:
    explicit ClientCards(ClientSurvey& survey, QWidget* parent = nullptr);

signals:
    void changeRequested(toolsluice::clients::Action action, const toolsluice::gui::ServerChoice& choice,
                         const toolsluice::clients::SourceEdit& edit = {});
    void hookChangeRequested(toolsluice::clients::Action action, const toolsluice::clients::Client* client);
    void serverRequested(const QString& name);

private:
    void refill();
    QList<QWidget*> hookCards();
    QWidget* makeServerCard(const SharedServer& server);
    QLayout* makeUpdateLine(const SharedServer::Use& use);
    QWidget* makeFileCard(const clients::FoundFile& file);
    QWidget* makePlaceRow(const QString& path);
    /// Null if the action would change nothing.
    QWidget* makeActionButton(clients::Action action, const QString& subject, const ServerChoice& choice,
                              bool isLink);

    ClientSurvey& m_survey;
    QScrollArea* m_servers;
    QScrollArea* m_files;
    /// These outlast a refill, so that a switch keeps the focus. The heading has no client.
    QHash<const clients::Client*, QWidget*> m_hookCards;
};

} // namespace toolsluice::gui
