#pragma once

#include "gui/pages/policy/guardrails/coverage.h"

#include <QFrame>

class QLabel;
class QLayout;
class QLineEdit;
class QPushButton;
class QVBoxLayout;

namespace toolsluice::gui {

class EntryRow;
class GuardrailEdits;
class SegmentedControl;
class ToolEntries;

/// One guardrail of the draft, with what the other layers add to it.
class GuardrailCard : public QFrame {
    Q_OBJECT

public:
    GuardrailCard(GuardrailEdits& edits, policy::GuardrailKind kind);

    policy::GuardrailKind kind() const { return m_kind; }
    /// Shows the draft and its layers as they are now. `arguments` are all of the server's.
    /// The card hides unless it isWanted() or `showsAnyway`.
    void refresh(const std::vector<ToolArgument>& arguments, bool showsAnyway);
    /// Whether a tool calls for it, a layer fills it, or the user has worked on it.
    bool isWanted() const { return m_isWanted; }
    /// Says which entries of a guardrail on files cannot match where the calls are made.
    void showPlaceNote(bool filesAreElsewhere);
    void showWarnings(const QStringList& warnings);
    /// Marks the card, and moves the focus to it.
    void highlight();
    /// See EntryRow::takeTyping().
    bool takeTyping();

private:
    QLayout* makeHeading();
    QWidget* makeMenuButton();
    QWidget* makeMessageRow();
    void showRows();
    bool showCoverage(const std::vector<ToolArgument>& arguments);
    void showNote();
    const policy::Guardrail& guardrail() const;

    GuardrailEdits& m_edits;
    policy::GuardrailKind m_kind;
    QPushButton* m_tools;
    QLabel* m_arguments;
    SegmentedControl* m_otherwise;
    QVBoxLayout* m_rowColumn;
    /// They are made when the card is first shown.
    std::vector<EntryRow*> m_rows;
    ToolEntries* m_toolEntries;
    QLineEdit* m_message;
    QWidget* m_messageRow;
    QLabel* m_note;
    QLabel* m_placeNote;
    QLabel* m_warnings;
    bool m_isWanted = false;
    /// A card does not vanish from under the pointer.
    bool m_wasTouched = false;
    /// The user's first Allow entry has just changed `otherwise`.
    bool m_beganToAsk = false;
    std::optional<policy::Guardrail> m_beforeAdding;
    policy::Guardrail m_shown;
};

} // namespace toolsluice::gui
