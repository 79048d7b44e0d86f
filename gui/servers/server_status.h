#pragma once

#include "gui/widgets/sheet.h"
#include "gui/widgets/theme.h"

#include <QObject>
#include <QWidget>

namespace toolsluice::link {
class AppListener;
}

namespace toolsluice::gui {

class Banner;
class Workspace;

/// A server's state in words, kept current from what every gateway reports.
class ServerStatus : public QObject {
    Q_OBJECT

public:
    struct Summary {
        Tone tone = Tone::Neutral;
        /// A shape for the state, since colour alone must not carry it.
        QString mark;
        QString headline;
        /// May hold the server's own text.
        QString explanation;
        QString recentStderr;
    };

    ServerStatus(const link::AppListener& link, QString server, QObject* parent);

    const QString& server() const { return m_server; }
    Summary summary() const;

signals:
    void changed();

private:
    const link::AppListener& m_link;
    QString m_server;
};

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

/// A server's state in a word or two. It opens the cause and the recent stderr.
class ServerStatusLink : public QWidget {
    Q_OBJECT

public:
    ServerStatusLink(Workspace& workspace, const QString& server, QWidget* parent = nullptr);
};

} // namespace toolsluice::gui
