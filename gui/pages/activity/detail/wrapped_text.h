#pragma once

#include "gui/state/logged_call.h"

#include <QTextEdit>

#include <optional>

namespace toolsluice::gui {

/// Selectable text that is as tall as it needs to be, and breaks long words, which a label cannot.
class WrappedText : public QTextEdit {
    Q_OBJECT

public:
    WrappedText(const QString& objectName, const QString& accessibleName, QWidget* parent = nullptr);

    /// Shows untrusted text as plain text, and keeps its line breaks.
    void showText(const QString& text);
    /// Marks the argument that failed.
    void showArguments(const std::vector<ArgumentLine>& lines);

protected:
    void changeEvent(QEvent* event) override;

private:
    /// The arguments are kept to colour them again when the theme changes.
    std::optional<std::vector<ArgumentLine>> m_arguments;
};

} // namespace toolsluice::gui
