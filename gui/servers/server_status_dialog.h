#pragma once

#include "gui/widgets/sheet.h"

namespace toolsluice::gui {

class Banner;
class ServerStatus;

/// A server's state and recent stderr, as they change.
class ServerStatusDialog : public Sheet {
    Q_OBJECT

public:
    /// A remote server has no stderr. The gateway's warnings about it show in its place, if there are any.
    enum class Location { Local, Remote };

    ServerStatusDialog(const ServerStatus& status, Location location, QWidget* parent);

private:
    void refresh();
    void showStderr(const QString& text);

    const ServerStatus& m_status;
    Location m_location;
    Banner* m_state;
    QPlainTextEdit* m_stderr;
    QWidget* m_stderrSection;
};

} // namespace toolsluice::gui
