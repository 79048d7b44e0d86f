#pragma once

#include "core/clients/document.h"
#include "core/store/config/home.h"

#include <functional>

// Reading, backing up and rewriting another app's config.
namespace toolsluice::clients {

/// TOML if the name says so, else JSON. The error names the file.
Result<Document> readDocument(const QString& path);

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
