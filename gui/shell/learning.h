#pragma once

#include <QString>

// Joins the log to a server's policy page.
namespace toolsluice::gui {

class MainWindow;
class PolicyPage;
class Workspace;

/// Has `page` say what its draft would have changed about the logged calls.
void addReplayNotice(MainWindow& window, Workspace& workspace, PolicyPage& page);

/// Opens, as a draft of the grant's policy, the least that covers its observed calls.
void proposePolicy(MainWindow& window, Workspace& workspace, const QString& server, const QString& grant);

} // namespace toolsluice::gui
