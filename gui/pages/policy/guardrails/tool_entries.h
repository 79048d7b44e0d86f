#pragma once

#include "core/policy/model/guardrail.h"

#include <QWidget>

namespace toolsluice::gui {

class FlowLayout;
class GuardrailEdits;

/// The entries that a guardrail allows for single tools. Hidden while there are none.
class ToolEntries : public QWidget {
    Q_OBJECT

public:
    ToolEntries(GuardrailEdits& edits, policy::GuardrailKind kind);

    void showEntries(const policy::Guardrail& guardrail);
    /// Opens a dialog that asks for a tool and an entry.
    void askForEntry();

private:
    GuardrailEdits& m_edits;
    policy::GuardrailKind m_kind;
    FlowLayout* m_chips;
    std::map<QString, QStringList> m_shown;
};

} // namespace toolsluice::gui
