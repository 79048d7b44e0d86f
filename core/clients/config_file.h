#pragma once

#include "core/clients/text/document.h"
#include "core/store/config/home.h"

#include <functional>
#include <map>

// Reading, backing up and rewriting another app's config.
namespace toolsluice::clients {

/// In the syntax that its name tells. The error names the file.
Result<Document> readDocument(const QString& path);

/// For a large file of strict JSON: only the values at `keys`, with the objects around them. It is not for
/// editing.
Result<Document> readPartOfDocument(const QString& path, const std::vector<KeyPath>& keys);

/// Reads each file once.
class Documents {
public:
    const Result<Document>& at(const QString& path);
    /// The values at `key`, in which * is any member or item. None if the file cannot be read.
    std::vector<const Node*> valuesAt(const QString& path, const KeyPath& key);

private:
    std::map<QString, Result<Document>> m_read;
};

/// Keeps `bytes` as the newest backup of the file.
Result<> backUp(const store::Home& home, const QString& path, const QByteArray& bytes);
/// The backups of the file, the newest first.
std::vector<Document> readBackups(const store::Home& home, const QString& path);
QString backupFolder(const store::Home& home, const QString& path);

/// Empty if the file may be rewritten.
std::optional<Error> writeObstacle(const QString& path);

/// Reads the file, applies `change`, backs the file up and writes it in its own encoding. If it changed
/// meanwhile, starts again. Touches nothing if `change` fails or changes nothing.
Result<> rewriteFile(const store::Home& home, const QString& path,
                     const std::function<Result<QString>(const Document&)>& change);

} // namespace toolsluice::clients
