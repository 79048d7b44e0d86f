#pragma once

#include <QWidget>

namespace toolsluice::gui {

class Workspace;

/// A server's state in a word or two. It opens the cause and the recent stderr.
class ServerStatusLink : public QWidget {
    Q_OBJECT

public:
    ServerStatusLink(Workspace& workspace, const QString& server, QWidget* parent = nullptr);
};

} // namespace toolsluice::gui
