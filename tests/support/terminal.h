#pragma once

#include "tests/support/harness.h"

namespace toolsluice::test {

/// Runs `toolsluice` on a pseudo-terminal, at which `typed` is typed. Not on Windows.
CommandOutput runAtTerminal(const Scratch& scratch, const QStringList& arguments, const QByteArray& typed);

} // namespace toolsluice::test
