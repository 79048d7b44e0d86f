#pragma once

#include "gui/rules/words.h"

#include <QStringList>

#include <functional>
#include <optional>

class QFrame;
class QLabel;
class QPushButton;
class QVBoxLayout;

namespace toolsluice::gui {

/// Named "warning", and hidden while it has none.
QLabel* makeWarningLabel();
void showWarningsIn(QLabel* label, const QStringList& messages);

class FlowLayout;

/// The frame that a rule and a limit share: their sentences, the message for the agent, and a way to remove.
class CheckCard : public SentencePart {
    Q_OBJECT

public:
    /// Marks the card that a decision named.
    void setHighlighted(bool isHighlighted);
    /// Also takes away the fix that was on offer.
    void setWarnings(const QStringList& messages);
    /// Shows a button under the warnings. `fix` may delete the card.
    void offerFix(const QString& title, const QString& toolTip, std::function<void()> fix);
    /// Shows the link that emits copyRequested().
    void offerCopy();
    /// Adds a widget under the sentences.
    void addRemark(QWidget* remark);

signals:
    void removeRequested();
    void copyRequested();

protected:
    CheckCard(const QString& objectName, const QString& removeText, std::optional<QString> message);

    QVBoxLayout* sentences() const { return m_sentences; }
    /// Adds a link-style button at the bottom of the card.
    QPushButton* addLink(const QString& text, const QString& objectName);
    const std::optional<QString>& message() const { return m_message; }

private:
    void addMessageField(QVBoxLayout* column);

    std::optional<QString> m_message;
    QFrame* m_frame;
    QVBoxLayout* m_sentences;
    QVBoxLayout* m_remarks;
    QLabel* m_warnings;
    QPushButton* m_fixButton;
    std::function<void()> m_fix;
    FlowLayout* m_links;
};

} // namespace toolsluice::gui
