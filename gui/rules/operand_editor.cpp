#include "gui/rules/operand_editor.h"

#include "gui/rules/comparisons.h"
#include "gui/rules/list_editor.h"
#include "gui/rules/value_editor.h"

namespace toolsluice::gui {

namespace {

OperandStyle styleOfValues(const policy::Condition& condition, const ArgumentSchema& schema) {
    Argument argument = argumentAt(schema, condition.path);
    if (condition.op == policy::Operator::Contains && argument.soleType() == ValueType::Array) {
        argument = argumentAt(schema, {condition.path.segments + QStringList{"*"}});
    }
    return {.notation = argument.soleType() == ValueType::String ? Notation::Text : Notation::Any,
            .placeholder = OperandEditor::tr("value"),
            .choices = choicesFor(argument)};
}

} // namespace

OperandEditor* makeOperandEditor(const policy::Condition& condition, const ArgumentSchema& schema) {
    const SharedJson& value = condition.value;
    switch (operandOf(condition.op)) {
    case Operand::Value:
        return new ValueEditor(value, styleOfValues(condition, schema));
    case Operand::Values:
        return new ListEditor(value, styleOfValues(condition, schema));
    case Operand::Number:
        return new ValueEditor(value, {Notation::Any, OperandEditor::tr("number")});
    case Operand::Pattern:
        return new ValueEditor(value, {Notation::Verbatim, OperandEditor::tr("^pattern$")});
    case Operand::Folders:
        return new ListEditor(value, {Notation::Verbatim, OperandEditor::tr("/a/folder"), {}, true});
    case Operand::Hosts:
        return new ListEditor(value, {Notation::Verbatim, OperandEditor::tr("host")});
    case Operand::Commands:
        return new ListEditor(value, {Notation::Verbatim, OperandEditor::tr("command")});
    case Operand::Flag:
        break;
    }
    return nullptr;
}

} // namespace toolsluice::gui
