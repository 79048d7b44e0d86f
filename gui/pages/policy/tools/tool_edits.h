#pragma once

#include "core/policy/model/edit.h"
#include "gui/widgets/theme.h"

#include <QCoreApplication>

namespace toolsluice::gui {

class PolicyDraft;
class ToolCatalog;

QStringList toolNamesOf(const ToolCatalog& catalog);

/// The words and colours of a control for a tool's state, in the order of policy::toolStates.
QStringList stateLabels();
QList<Tone> stateTones();

/// What the table and the panel do to tools, each as one undo step.
class ToolEdits {
    Q_DECLARE_TR_FUNCTIONS(ToolEdits)

public:
    ToolEdits(PolicyDraft& draft, const ToolCatalog& catalog) : m_draft(draft), m_catalog(catalog) {}

    void setState(const QStringList& tools, policy::ToolState state);
    void setRate(const QStringList& tools, std::optional<policy::Rate> rate);

private:
    PolicyDraft& m_draft;
    const ToolCatalog& m_catalog;
};

} // namespace toolsluice::gui
