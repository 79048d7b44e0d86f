#pragma once

#include "core/policy/lint/warnings.h"
#include "gui/widgets/banner.h"

namespace toolsluice::gui {

class DraftWarnings;

/// Under the tool list: the draft's first warning, and a menu that leads to each.
class WarningNotice : public Banner {
    Q_OBJECT

public:
    WarningNotice(const DraftWarnings& warnings, QWidget* parent);

signals:
    void chosen(const toolsluice::policy::Warning& warning);

private:
    void refresh();
    void listWarnings();

    const DraftWarnings& m_warnings;
    QPushButton* m_list;
};

} // namespace toolsluice::gui
