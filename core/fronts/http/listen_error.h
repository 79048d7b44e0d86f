#pragma once

#include <QString>

namespace toolsluice::gateway {

struct ListenError {
    enum class Kind { PortBusy, Other };

    Kind kind = Kind::Other;
    /// A sentence for the user.
    QString message;
};

} // namespace toolsluice::gateway
