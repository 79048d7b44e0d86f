#pragma once

#include <QObject>

namespace toolsluice::gui {

class ClientsPage;
class ClientSurvey;

/// Asks before a server is removed, and offers to first undo what its clients have of it.
class ServerRemoval : public QObject {
    Q_OBJECT

public:
    /// `window` owns it, and shows its questions.
    ServerRemoval(ClientSurvey& survey, ClientsPage& page, QWidget& window);

    void confirm(const QString& server);

private:
    void confirmForMcpServer(const QString& server);
    void confirmForBuiltInTools(const QString& server, const QString& client);
    void remove(const QString& server);

    ClientSurvey& m_survey;
    ClientsPage& m_page;
    QWidget& m_window;
};

} // namespace toolsluice::gui
