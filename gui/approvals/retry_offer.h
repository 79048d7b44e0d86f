#pragma once

#include "core/store/log/log_row.h"
#include "core/store/state/approvals.h"
#include "gui/widgets/banner.h"

namespace toolsluice::gui {

class Workspace;

/// For a call that nobody answered: offers to let the same call through once. Hidden for any other row.
class RetryOffer : public Banner {
    Q_OBJECT

public:
    explicit RetryOffer(Workspace& workspace, QWidget* parent = nullptr);

    void showRow(const store::LogRow& row);

private:
    void allow();
    void refresh();
    void showState(store::RetryState state);

    Workspace& m_workspace;
    /// 0 for a row that cannot have an offer.
    qint64 m_rowId = 0;
    bool m_isShownWhole = true;
    QPushButton* m_allow;
};

} // namespace toolsluice::gui
