#pragma once

#include "core/policy/presets/guide.h"
#include "gui/state/tool_catalog.h"

#include <QVBoxLayout>
#include <QWidget>

class QLabel;
class QPushButton;

namespace toolsluice::gui {

class PolicyDraft;

/// The top of a tool's page: its badge, and what is wrong with it.
class ToolFacts : public QWidget {
    Q_OBJECT

public:
    ToolFacts(PolicyDraft& draft, ToolCatalog& catalog, CatalogTool entry, QWidget* parent = nullptr);

    /// What the tool says of itself, why it needs a policy, and the rules on offer. The caller must give it a
    /// place beside this widget.
    QWidget* about() const { return m_about->parentWidget(); }

private:
    void addBadge();
    void addNotices();
    void addWhy();
    void addOffers();
    void showGuide(policy::AttackPattern pattern);
    void useRecommended();
    void followDraft();
    /// Dialogs need another parent, since this widget is rebuilt whenever the tools change.
    QWidget* dialogParent() const;

    PolicyDraft& m_draft;
    ToolCatalog& m_catalog;
    CatalogTool m_entry;
    QVBoxLayout* m_column;
    QVBoxLayout* m_about;
    QPushButton* m_recommended = nullptr;
    QLabel* m_alreadyRecommended = nullptr;
};

} // namespace toolsluice::gui
