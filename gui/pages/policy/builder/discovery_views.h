#pragma once

#include "gui/widgets/banner.h"
#include "gui/widgets/empty_state.h"

namespace toolsluice::gui {

class ToolCatalog;

/// Stands in for the tool list while there is nothing to list.
class DiscoveryPlaceholder : public EmptyState {
    Q_OBJECT

public:
    explicit DiscoveryPlaceholder(ToolCatalog& catalog, QWidget* parent = nullptr);

signals:
    void editServerRequested();

private:
    void refresh();

    const ToolCatalog& m_catalog;
    QPushButton* m_edit;
};

/// Shows the state of the scan above a list that has rows. It is hidden while the tools are ready.
class DiscoveryBanner : public Banner {
    Q_OBJECT

public:
    DiscoveryBanner(ToolCatalog& catalog, QWidget* parent);

private:
    void refresh();
    void showOutput();

    const ToolCatalog& m_catalog;
    QPushButton* m_output;
};

} // namespace toolsluice::gui
