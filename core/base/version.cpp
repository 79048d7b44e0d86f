#include "core/base/version.h"

namespace toolsluice {

QString productVersion() {
    return TOOLSLUICE_VERSION;
}

} // namespace toolsluice
