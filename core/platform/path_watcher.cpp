#include "core/platform/path_watcher.h"

#include <QFileInfo>

namespace toolsluice::platform {

PathWatcher::PathWatcher(QObject* parent) : QObject(parent) {
    m_debounce.setSingleShot(true);
    // Lets an editor that truncates a file and then writes it finish.
    m_debounce.setInterval(std::chrono::milliseconds(100));
    const auto noteChange = [this] {
        if (!m_debounce.isActive()) {
            m_debounce.start();
        }
    };
    connect(&m_watcher, &QFileSystemWatcher::fileChanged, this, noteChange);
    connect(&m_watcher, &QFileSystemWatcher::directoryChanged, this, noteChange);
    connect(&m_debounce, &QTimer::timeout, this, [this] {
        renewWatches();
        emit mayHaveChanged();
    });
}

void PathWatcher::watch(const QString& path) {
    watchAll(path.isEmpty() ? QStringList() : QStringList{path});
}

void PathWatcher::watchAll(const QStringList& paths) {
    m_paths = paths;
    renewWatches();
}

void PathWatcher::add(const QString& path) {
    if (!m_paths.contains(path)) {
        m_paths << path;
        subscribe({path});
    }
}

void PathWatcher::renewWatches() {
    // A watch follows the inode, which an atomic save replaces.
    if (const QStringList watched = m_watcher.files() + m_watcher.directories(); !watched.isEmpty()) {
        m_watcher.removePaths(watched);
    }
    subscribe(m_paths);
}

void PathWatcher::subscribe(const QStringList& paths) {
    QSet<QString> wanted;
    for (const QString& path : paths) {
        const QFileInfo file(path);
        if (file.exists()) {
            // A symbolic link's target is replaced in the target's folder.
            wanted << path << file.canonicalPath();
        }
        QFileInfo folder(file.absolutePath());
        while (!folder.exists() && !folder.isRoot()) {
            folder = QFileInfo(folder.absolutePath());
        }
        wanted.insert(folder.absoluteFilePath());
    }
    if (!wanted.isEmpty()) {
        m_watcher.addPaths(wanted.values());
    }
}

} // namespace toolsluice::platform
