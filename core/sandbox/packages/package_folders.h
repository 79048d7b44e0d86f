#pragma once

#include "core/base/result.h"

namespace toolsluice::sandbox {

/// Holds each package that was downloaded for the server with this private folder.
QString packagesFolderIn(const QString& privateFolder);
/// Renames that folder, so that the next start downloads anew while a running server keeps its files. What
/// was set aside before is deleted.
Result<> setPackagesAside(const QString& privateFolder);

} // namespace toolsluice::sandbox
