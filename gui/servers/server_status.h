#pragma once

#include "gui/widgets/theme.h"

#include <QObject>

namespace toolsluice::link {
class AppListener;
}

namespace toolsluice::gui {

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

} // namespace toolsluice::gui
