#pragma once

#include <QString>

#include <optional>

namespace toolsluice::engine {

/// Where an absolute path leads on this machine, following symlinks (dangling ones too) and `..` in the order
/// that the system would. Its end need not exist. Nothing for a loop, or a folder that cannot be searched.
std::optional<QString> resolveLocalPath(const QString& absolutePath);

} // namespace toolsluice::engine
