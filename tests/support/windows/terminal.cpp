#include "tests/support/terminal.h"

namespace toolsluice::test {

CommandOutput runAtTerminal(const Scratch& /*scratch*/, const QStringList& /*arguments*/,
                            const QByteArray& /*typed*/) {
    qFatal("There is no pseudo-terminal.");
}

} // namespace toolsluice::test
