#pragma once

#include <QFileSystemWatcher>
#include <QTimer>

namespace toolsluice::platform {

/// Notices edits to files without polling, also when one is replaced, removed or not there yet.
class PathWatcher : public QObject {
    Q_OBJECT

public:
    explicit PathWatcher(QObject* parent = nullptr);

    /// Replaces the paths watched before. An empty path watches nothing.
    void watch(const QString& path);
    void watchAll(const QStringList& paths);
    /// Adds to the paths watched before.
    void add(const QString& path);

signals:
    /// Emitted once for a burst of edits, also to other files in the folder, so compare the content.
    void mayHaveChanged();

private:
    void renewWatches();
    void subscribe(const QStringList& paths);

    QStringList m_paths;
    QFileSystemWatcher m_watcher;
    QTimer m_debounce;
};

} // namespace toolsluice::platform
