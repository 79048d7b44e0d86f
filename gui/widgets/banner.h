#pragma once

#include "gui/widgets/controls.h"

class QHBoxLayout;

namespace toolsluice::gui {

/// A tinted message with buttons to its right. Hidden until it has something to say.
class Banner : public QFrame {
    Q_OBJECT

public:
    explicit Banner(QWidget* parent = nullptr);

    /// `text` is shown as plain text, with invisible characters escaped.
    void showMessage(Tone tone, const QString& text);
    QString text() const { return m_text->text(); }
    Tone tone() const { return m_tone; }
    QPushButton* addButton(const QString& text, const QString& objectName,
                           ButtonStyle style = ButtonStyle::Normal);

signals:
    void messageChanged();

private:
    Tone m_tone = Tone::Neutral;
    QHBoxLayout* m_row;
    QLabel* m_text;
};

} // namespace toolsluice::gui
