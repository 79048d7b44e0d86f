#pragma once

#include <QFileSystemWatcher>
#include <QTimer>

namespace toolsluice::platform {

/// Notices edits to files without polling, also when one is replaced, removed or not there yet.
class PathWatcher : public QObject {
    Q_OBJECT

public:
    explicit PathWatcher(QObject* parent = nullptr);

    /// Instead of the path watched before. An empty one watches nothing.
    void watch(const QString& path);
    void watchAll(const QStringList& paths);
    /// Beside the paths watched before.
    void add(const QString& path);

signals:
    /// Once for a burst of edits. Compare the content: a neighbour's change raises it too.
    void mayHaveChanged();

private:
    void renewWatches();
    void subscribe(const QStringList& paths);

    QStringList m_paths;
    QFileSystemWatcher m_watcher;
    QTimer m_settle;
};

} // namespace toolsluice::platform
