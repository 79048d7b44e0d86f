#pragma once

#include "core/policy/lint/warnings.h"
#include "gui/widgets/banner.h"

#include <QObject>

#include <memory>

namespace toolsluice::gui {

class PolicyDraft;
class ToolCatalog;

/// What the catalog and the config say of the draft's server.
policy::KnownServer knownServerOf(const PolicyDraft& draft, const ToolCatalog& catalog);

/// What the button for a warning's move says.
QString moveTitle(const policy::GuardrailMove& move);
/// What it will do, as a tooltip.
QString moveToolTip(const policy::GuardrailMove& move);

/// The draft's warnings, worked out in the background after each change.
class DraftWarnings : public QObject {
    Q_OBJECT

public:
    DraftWarnings(PolicyDraft& draft, const ToolCatalog& catalog, QObject* parent = nullptr);

    /// For a moment after a change, these are still the warnings of the previous version.
    const std::vector<policy::Warning>& all() const { return m_warnings; }
    bool isCurrent() const { return !m_isRunning; }

    /// Makes the move in the draft, as one step, and then asks for its guardrail to be shown.
    void makeMove(const policy::GuardrailMove& move) const;

signals:
    void changed();
    /// `pointer` is a place under /guardrails or /roles.
    void guardrailRequested(const QString& pointer) const;

private:
    void takeTools();
    void review();

    PolicyDraft& m_draft;
    const ToolCatalog& m_catalog;
    std::shared_ptr<const policy::KnownServer> m_server;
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
    void choose(const policy::Warning& warning);
    void listWarnings();

    const DraftWarnings& m_warnings;
    QPushButton* m_move;
    QPushButton* m_list;
};

} // namespace toolsluice::gui
