#pragma once

#include "core/json/json_fwd.h"
#include "core/store/config/config.h"

#include <QSet>

namespace toolsluice::engine {

/// The folders from which a server may read a relative path: its working folder, and those on its command
/// line. None for a server that is reached by URL.
QStringList startingFoldersOf(const mcp::ServerSource& source);

/// The files through which an agent could loosen its own limits: policies in use, protected clients' configs
/// and everything in the home.
class OwnFiles {
public:
    /// `chosenPolicy` is from --policy.
    OwnFiles(const store::Home& home, const store::Config& config, const std::optional<QString>& chosenPolicy,
             QStringList startingFolders);

    /// A JSON Pointer to the first string or key in `arguments` that is a path to one of them.
    std::optional<QString> findIn(const Json& arguments) const;

private:
    bool isNamedBy(const QString& text) const;
    bool isReachedFrom(const QString& folder, const QString& relativePath) const;
    bool isReachedBy(const QString& absolutePath) const;
    bool holds(const QString& cleanPath) const;

    /// Each both as it is written and with its symlinks followed.
    QSet<QString> m_files;
    QSet<QString> m_folders;
    QStringList m_startingFolders;
};

} // namespace toolsluice::engine
