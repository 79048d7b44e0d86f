#pragma once

#include <QFrame>

namespace toolsluice::gui {

/// A card whose content is made anew when it changes.
class OverviewCard : public QFrame {
    Q_OBJECT

public:
    explicit OverviewCard(const QString& objectName);

    /// Shows a sentence in place of the content.
    void showNote(const QString& text);

protected:
    /// The focus moves to the new control of the same name. If there is none it rests on the card, and not on
    /// a button that the user did not choose. Safe to call from a slot of the old content.
    void setContent(QWidget* content);
    bool showsNote() const { return !m_note.isEmpty(); }

private:
    QWidget* m_content = nullptr;
    QString m_note;
};

} // namespace toolsluice::gui
