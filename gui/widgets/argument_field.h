#pragma once

#include "core/base/result.h"
#include "core/tool/argument_schema.h"

#include <QWidget>

class QComboBox;
class QLabel;
class QLineEdit;
class QPlainTextEdit;

namespace toolsluice::gui {

/// One argument's editor, with its description or error beneath.
class ArgumentField : public QWidget {
    Q_OBJECT

public:
    /// `item` describes an array's items, if known. An argument with no path is a whole JSON object.
    ArgumentField(Argument argument, const Argument* item, QWidget* parent);

    const Argument& argument() const { return m_argument; }
    QWidget* editor() const { return focusProxy(); }

    /// Nothing if the field is empty.
    Result<std::optional<SharedJson>> value() const;

signals:
    void changed();

private:
    enum class Kind { Choice, Text, Number, Lines, JsonText, TextOrJson };

    static Kind kindFor(const Argument& argument, const Argument* item);
    QWidget* createEditor();
    QString placeholder() const;
    QString text() const;
    Result<Json> parse(const QString& text) const;
    Result<Json> parseNumber(const QString& text) const;
    QString rangeWarning(const Json& number) const;
    void updateNote();

    Argument m_argument;
    Kind m_kind;
    QComboBox* m_choice = nullptr;
    QLineEdit* m_line = nullptr;
    QPlainTextEdit* m_area = nullptr;
    QLabel* m_note;
    QLabel* m_error;
};

} // namespace toolsluice::gui
