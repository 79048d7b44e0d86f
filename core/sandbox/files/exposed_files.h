#pragma once

#include "core/sandbox/confinement.h"

namespace toolsluice::sandbox {

/// Looks near the top of the listed folders for what `files.deny` denies only by a pattern that no mount can
/// enforce, such as ".env*". Returns the entries that would hide each, such as "${project}/.env".
QStringList entriesForExposedFiles(const Confinement& confinement);

} // namespace toolsluice::sandbox
