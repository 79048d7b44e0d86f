#pragma once

#include "core/effects/environment.h"

#include <QMap>
#include <QObject>

namespace toolsluice::gui {

class Workspace;

/// What `${project}` stood for in a server's recent calls, and so where a tried call is made.
class ClientProjects : public QObject {
    Q_OBJECT

public:
    /// An empty `server` stands for all.
    ClientProjects(Workspace& workspace, QString server, QObject* parent = nullptr);

    /// Reads the calls that were logged since the last time, in the background.
    void refresh();

    /// The labels of the grants whose last call had no project.
    QStringList clientsWithoutProject() const { return m_projectByGrant.keys(QString()); }
    /// In the project that the user chose, or else in the last one that a client had.
    effects::Environment environment() const;
    void chooseProject(const QString& folder);

signals:
    void changed();

private:
    Workspace& m_workspace;
    QString m_server;
    QMap<QString, QString> m_projectByGrant;
    QString m_lastProject;
    QString m_chosenProject;
    qint64 m_readUpTo = 0;
    bool m_isReading = false;
    bool m_isStale = false;
};

} // namespace toolsluice::gui
