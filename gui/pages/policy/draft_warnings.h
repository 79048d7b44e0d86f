#pragma once

#include "core/policy/lint/warnings.h"
#include "gui/widgets/banner.h"

#include <QObject>

#include <memory>

namespace toolsluice::gui {

class PolicyDraft;
class ToolCatalog;

/// The draft's warnings, worked out in the background after each change.
class DraftWarnings : public QObject {
    Q_OBJECT

public:
    DraftWarnings(const PolicyDraft& draft, const ToolCatalog& catalog, QObject* parent = nullptr);

    /// For a moment after a change, these are still the warnings of the previous version.
    const std::vector<policy::Warning>& all() const { return m_warnings; }
    bool isCurrent() const { return !m_isRunning; }

signals:
    void changed();

private:
    void takeTools();
    void review();

    const PolicyDraft& m_draft;
    const ToolCatalog& m_catalog;
    std::shared_ptr<const std::vector<policy::KnownTool>> m_tools;
    std::vector<policy::Warning> m_warnings;
    bool m_isRunning = false;
    bool m_isStale = false;
};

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
