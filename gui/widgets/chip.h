#pragma once

#include "gui/widgets/controls.h"

namespace toolsluice::gui {

/// One item of a list that flows. Its text is shown as plain text, and gives way if it is long.
class Chip : public QFrame {
    Q_OBJECT

public:
    enum class Kind {
        /// Text as a policy holds it.
        Code,
        Words,
        /// It stands for more, and can be opened.
        Group,
    };

    Chip(const QString& text, Kind kind, bool isRemovable);

signals:
    void opened();
    void removed();
};

/// A word on a tinted, round ground. setTone() changes its colour.
QLabel* makePill(const QString& text, Tone tone);

} // namespace toolsluice::gui
