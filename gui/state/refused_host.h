#pragma once

#include "core/sandbox/network/refusal.h"
#include "gui/state/amendment.h"

namespace toolsluice::gui {

/// A row of the log that is a connection which a sandbox refused.
struct RefusedHost {
    Q_DECLARE_TR_FUNCTIONS(RefusedHost)

public:
    PolicyUse use;
    sandbox::Refusal refusal;

    /// Nothing for any other row, or if the log has not kept the host.
    static std::optional<RefusedHost> of(const store::LogRow& row);
    /// Lists it in each layer that refuses it. It uses the disk, so it is not for the GUI thread.
    Result<Amendment> planAllowing(const store::Home& home) const;
};

} // namespace toolsluice::gui
