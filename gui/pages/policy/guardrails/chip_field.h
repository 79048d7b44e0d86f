#pragma once

#include "core/base/result.h"

#include <QWidget>

#include <functional>

class QLabel;
class QLineEdit;
class QPushButton;

namespace toolsluice::gui {

class FlowLayout;

/// Chips in a row that flows, followed by "+ add", which opens a field for one more.
class ChipField : public QWidget {
    Q_OBJECT

public:
    /// `name` is the field's accessible name. `take` adds what was typed, or says why it cannot.
    ChipField(const QString& name, const QString& example, std::function<Result<>(const QString&)> take);

    void setChips(const QWidgetList& chips);
    /// Stands after the field.
    void addLink(QWidget* link);
    /// Hides the field itself, where all that can be added is on offer.
    void hideField();
    bool isTyping() const;
    /// Passes `entry` to `take`. Returns false if it is refused.
    bool add(const QString& entry);
    /// The same for what is typed and not yet entered, if anything.
    bool takeTyping();
    /// Call it before a chip of ours goes, so that the focus stays in the row.
    void keepFocus();

signals:
    void typingChanged();

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    void setTyping(bool isTyping);
    void showProblem(const QString& problem);

    std::function<Result<>(const QString&)> m_take;
    FlowLayout* m_flow;
    QWidgetList m_chips;
    QPushButton* m_add;
    QWidget* m_typing;
    QLineEdit* m_field;
    QPushButton* m_enter;
    QLabel* m_problem;
};

/// Whether a path entry is the one that chips call "The project folder".
bool isProjectFolder(const QString& entry);
/// A link that adds an entry with no typing. It reads "+ TEXT".
QPushButton* makeOffer(const QString& text, const QString& entry);
/// "Choose a folder…". `chosen` gets the entry for it, without a final slash.
QPushButton* makeFolderChooser(const std::function<void(const QString& entry)>& chosen);

} // namespace toolsluice::gui
