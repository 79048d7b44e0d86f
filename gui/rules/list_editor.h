#pragma once

#include "gui/rules/operand_editor.h"

class QPushButton;

namespace toolsluice::gui {

class FlowLayout;

/// A list as chips, with a field for the next. Text still in the field counts as an item, so that forgetting
/// Enter loses nothing.
class ListEditor : public OperandEditor {
    Q_OBJECT

public:
    ListEditor(const SharedJson& list, OperandStyle style);

private:
    void addChoiceList();
    void addFolderButton();
    void showChips(std::size_t count);
    QPushButton* makeChip(std::size_t index);
    void add(const SharedJson& item);
    void remove(QPushButton* chip);
    void finishTyping();
    std::optional<SharedJson> typedItem() const;
    void emitEdited(const QObject* typedIn);

    OperandStyle m_style;
    std::vector<SharedJson> m_items;
    /// For the first of `m_items`: a very long list is unfolded on request.
    std::vector<QPushButton*> m_chips;
    FlowLayout* m_flow;
    QPushButton* m_more;
    WordField* m_field;
};

} // namespace toolsluice::gui
