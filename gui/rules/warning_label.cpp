#include "gui/rules/warning_label.h"

#include "core/base/text.h"
#include "gui/widgets/controls.h"

namespace toolsluice::gui {

QLabel* makeWarningLabel() {
    QLabel* label = paragraph({}, TextStyle::Caption);
    label->setObjectName("warning");
    setTone(label, Tone::Warning);
    label->hide();
    return label;
}

void showWarningsIn(QLabel* label, const QStringList& messages) {
    constexpr qsizetype longestMessage = 400;
    QStringList lines;
    for (const QString& message : messages) {
        lines << "▲ " + visibleText(shortened(message, longestMessage));
    }
    lines.removeDuplicates();
    label->setText(lines.join('\n'));
    label->setVisible(!lines.isEmpty());
}

} // namespace toolsluice::gui
