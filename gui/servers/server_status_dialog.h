#pragma once

#include "gui/widgets/sheet.h"

namespace toolsluice::gui {

class Banner;
class ServerStatus;

/// A server's state and recent stderr, as they change.
class ServerStatusDialog : public Sheet {
    Q_OBJECT

public:
    ServerStatusDialog(const ServerStatus& status, QWidget* parent);

private:
    void refresh();
    void showStderr(const QString& text);

    const ServerStatus& m_status;
    Banner* m_state;
    QPlainTextEdit* m_stderr;
};

} // namespace toolsluice::gui
