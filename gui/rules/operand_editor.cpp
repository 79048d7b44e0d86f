#include "gui/rules/operand_editor.h"

#include "gui/rules/comparisons.h"
#include "gui/rules/list_editor.h"
#include "gui/rules/value_editor.h"

namespace toolsluice::gui {

namespace {

OperandStyle styleOfOperand(const policy::Condition& condition, const ArgumentSchema& schema) {
    using policy::OperandKind;
    const policy::OperatorSpec& spec = policy::specOf(condition.op);
    OperandStyle style{.placeholder = spec.operand.placeholder, .offersFolders = spec.operand.holdsFolders};
    if (spec.operand.kind == OperandKind::Text || spec.operand.kind == OperandKind::Texts) {
        style.notation = Notation::Verbatim;
    } else if (spec.operand.kind != OperandKind::Number) {
        Argument argument = argumentAt(schema, condition.path);
        if (spec.argument == policy::ArgumentKind::TextOrArray && argument.soleType() == ValueType::Array) {
            argument = argumentAt(schema, {condition.path.segments + QStringList{"*"}});
        }
        style.notation = argument.soleType() == ValueType::String ? Notation::Text : Notation::Any;
        style.choices = choicesFor(argument);
    }
    return style;
}

} // namespace

OperandEditor* makeOperandEditor(const policy::Condition& condition, const ArgumentSchema& schema) {
    const policy::OperandSpec& operand = policy::specOf(condition.op).operand;
    if (operand.kind == policy::OperandKind::Flag) {
        return nullptr;
    }
    if (operand.isList()) {
        return new ListEditor(condition.value, styleOfOperand(condition, schema));
    }
    return new ValueEditor(condition.value, styleOfOperand(condition, schema));
}

} // namespace toolsluice::gui
