#pragma once

#include "core/sandbox/confinement.h"

namespace toolsluice::sandbox {

/// Looks near the top of the listed folders, and at the top of `packages`, for files that the server could
/// read although they are secret files, or are denied by a pattern that no mount can enforce. Returns the
/// entries of `files.deny` that would hide them, such as "${project}/.env".
QStringList entriesForExposedFiles(const Confinement& confinement, const QStringList& packages);

} // namespace toolsluice::sandbox
