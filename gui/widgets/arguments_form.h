#pragma once

#include "core/base/result.h"
#include "core/tool/argument_schema.h"

#include <QWidget>

#include <vector>

class QPushButton;
class QVBoxLayout;

namespace toolsluice::gui {

class ArgumentField;

/// A form made from a tool's input schema. It does not scroll: put it in a scroll area.
/// Each editor's object name is "argument:" and its dotted path, such as "argument:options.depth".
class ArgumentsForm : public QWidget {
    Q_OBJECT

public:
    explicit ArgumentsForm(QWidget* parent = nullptr);

    /// Replaces the fields with empty ones.
    void setSchema(const Json& inputSchema);

    /// An object without the fields left empty, or the first field's error. A required field may be left
    /// empty and a range may be passed, since a policy has to be tried on such calls too.
    Result<SharedJson> arguments() const;

    /// The dotted paths of the required fields that are empty.
    QStringList missingArguments() const;

signals:
    void changed();

private:
    ArgumentField* addField(const Argument& argument, const Argument* item);
    void showOtherArguments(bool isShown);

    QVBoxLayout* m_layout;
    /// The last is "Other arguments".
    std::vector<ArgumentField*> m_fields;
    QPushButton* m_addOther = nullptr;
};

} // namespace toolsluice::gui
