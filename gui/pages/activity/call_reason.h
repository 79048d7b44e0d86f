#pragma once

#include "core/store/db/database.h"
#include "core/store/log/log_row.h"

#include <QCoreApplication>

namespace toolsluice::gui {

/// Why a logged call was blocked or let through, by the version of the policy that judged it.
struct CallReason {
    Q_DECLARE_TR_FUNCTIONS(CallReason)

public:
    /// May quote a stranger's text.
    QString sentence;
    /// Where the builder should open; empty if no policy took part.
    QString pointer;
    /// The policy file no longer has this rule in this place, so `pointer` is its tool's.
    bool hasRuleChanged = false;

    /// Parses policies, so it is not for the GUI thread.
    static CallReason read(store::Database& database, const store::LogRow& row);
};

} // namespace toolsluice::gui
