#pragma once

#include "core/policy/model/policy.h"
#include "core/tool/argument_schema.h"
#include "gui/rules/literals.h"
#include "gui/rules/words.h"

namespace toolsluice::gui {

/// Edits a condition's value. What cannot be read is handed on as a string, which the policy reader refuses.
class OperandEditor : public SentencePart {
    Q_OBJECT

public:
    const SharedJson& value() const { return m_value; }

protected:
    explicit OperandEditor(SharedJson value) : m_value(std::move(value)) {}

    void change(SharedJson value, const QObject* typedIn) {
        m_value = std::move(value);
        emit edited(typedIn);
    }

private:
    SharedJson m_value;
};

/// How an operand is typed and what it can be picked from.
struct OperandStyle {
    Notation notation = Notation::Any;
    QString placeholder;
    std::vector<SharedJson> choices;
    bool offersFolders = false;
};

/// The editor that fits the operator and the argument's type. Null if the operator needs no value.
OperandEditor* makeOperandEditor(const policy::Condition& condition, const ArgumentSchema& schema);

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
