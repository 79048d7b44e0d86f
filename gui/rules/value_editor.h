#pragma once

#include "gui/rules/operand_editor.h"

namespace toolsluice::gui {

class WordField;

/// One value: picked where the schema lists them, else typed.
class ValueEditor : public OperandEditor {
    Q_OBJECT

public:
    ValueEditor(const SharedJson& value, OperandStyle style);

private:
    QWidget* makeChoiceList();
    void pick(std::size_t index);

    OperandStyle m_style;
    WordField* m_field;
};

} // namespace toolsluice::gui
