#pragma once

#include "core/sandbox/files/view.h"

namespace toolsluice::sandbox {

/// One paragraph for each kind of gap. It quotes entries and paths as they are.
QStringList describe(const std::vector<Gap>& gaps);

/// What these layers' sandbox cannot do, whichever server runs in it.
std::vector<Gap> gapsOf(const Confinement& confinement);

} // namespace toolsluice::sandbox
