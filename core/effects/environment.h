#pragma once

#include "core/effects/paths/normal_path.h"
#include "core/effects/syntax.h"

#include <QStringList>

#include <functional>
#include <optional>

namespace toolsluice::effects {

/// Returns where an absolute path really leads, following symlinks and `..` as the system would. The end of
/// the path need not exist. Returns nothing if it cannot tell.
using PathResolver = std::function<std::optional<QString>(const QString& absolutePath)>;

/// Returns at most `maxCount` of the names in a folder, and none if it is no folder.
using FolderLister = std::function<QStringList(const QString& absolutePath, qsizetype maxCount)>;

class BuiltInTools;

/// Where a call is made. Paths mean nothing without it. Its own paths are normal ones; see normalPath().
struct Environment {
    Syntax syntax;
    /// What `~` stands for. Empty if it is not known.
    QString home;
    /// What `${project}` stands for. Empty if it is not known; see projectIn().
    QString project;
    /// The folders from which the server may read a relative path.
    QStringList bases;
    /// The server's files are on another machine.
    bool isRemote = false;
    /// Both are empty where the disk is not to be read.
    PathResolver resolvePath;
    FolderLister listFolder;
    /// Set if the calls are of a client's own tools, whose known roles hold wherever a policy assigns none.
    const BuiltInTools* builtInTools = nullptr;
    /// Set for one call through a hook, if it is to an MCP tool: that tool's name without its server's.
    QString bareToolName;
    /// Empty if nobody is trusted.
    std::function<bool(const QString& recipient)> isTrustedRecipient;
};

/// The project of a client that started in `folder`. Clients with no project start in a root, the home folder
/// or, on Windows, a folder of programs, so for those it is empty.
QString projectIn(const QString& folder, const Environment& environment);

/// The same environment for a client that started in `folder`, which becomes a base too.
Environment startedIn(Environment environment, const QString& folder);

/// Whether `text` is "~" or "${project}", or starts with one of them and either slash.
bool startsWithPlaceholder(QStringView text);
/// Puts the folder in the place of such a start. Returns nothing for a project that is not known; an unknown
/// home stays "~".
std::optional<QString> expandPlaceholder(const QString& text, const Environment& environment);
/// Whether an entry or a normal path says where it starts: at a root or a placeholder.
bool isAnchored(QStringView text);
/// Writes a folder of a policy with forward slashes, and "~" for %USERPROFILE%, if it starts as on Windows.
/// Quotes around it are dropped.
QString withPortableStart(const QString& text);

} // namespace toolsluice::effects
