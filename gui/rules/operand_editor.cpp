#include "gui/rules/operand_editor.h"

#include "core/base/text.h"
#include "core/json/json.h"
#include "gui/rules/comparisons.h"
#include "gui/rules/list_editor.h"
#include "gui/widgets/flow_layout.h"
#include "gui/widgets/theme.h"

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

ValueEditor::ValueEditor(const SharedJson& value, OperandStyle style)
    : OperandEditor(value), m_style(std::move(style)),
      m_field(new WordField("value", tr("Value"), showLiteral(*value, m_style.notation))) {
    m_field->setFont(monoFont());
    m_field->setPlaceholderText(m_style.placeholder);
    connect(m_field, &QLineEdit::textEdited, this, [this](const QString& text) {
        change(SharedJson(readLiteral(text, m_style.notation)), m_field);
    });

    auto* flow = new FlowLayout(this);
    if (!m_style.choices.empty()) {
        flow->addWidget(makeChoiceList());
    }
    flow->addWidget(m_field);
    m_field->setVisible(std::ranges::find(m_style.choices, value) == m_style.choices.end());
}

QWidget* ValueEditor::makeChoiceList() {
    auto* list = new WordPicker("choice", tr("Value"));
    list->setFont(monoFont());
    for (const SharedJson& choice : m_style.choices) {
        list->addItem(visibleText(showLiteral(*choice, m_style.notation)));
    }
    list->addItem(tr("another value"));
    list->setCurrentIndex(
        static_cast<int>(std::ranges::find(m_style.choices, value()) - m_style.choices.begin()));
    connect(list, &QComboBox::activated, this, &ValueEditor::pick);
    return list;
}

void ValueEditor::pick(std::size_t index) {
    const bool isTyped = index == m_style.choices.size();
    m_field->setVisible(isTyped);
    if (isTyped) {
        m_field->setText(showLiteral(*value(), m_style.notation));
        m_field->selectAll();
        m_field->setFocus();
    } else {
        change(m_style.choices.at(index), nullptr);
    }
}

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
