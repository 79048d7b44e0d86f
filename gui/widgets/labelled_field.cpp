#include "gui/widgets/labelled_field.h"

#include "gui/widgets/controls.h"

#include <QBoxLayout>

namespace toolsluice::gui {

QLayout* labelledField(const QString& label, QWidget* field, const QString& hint, QWidget* beside) {
    field->setAccessibleName(label);
    field->setAccessibleDescription(hint);

    auto* heading = new QHBoxLayout;
    heading->setSpacing(8);
    heading->addWidget(plainLabel(label, TextStyle::Strong));
    heading->addWidget(plainLabel(hint, TextStyle::Caption), 1);

    auto* row = new QHBoxLayout;
    row->setSpacing(8);
    row->addWidget(field, 1);
    if (beside != nullptr) {
        row->addWidget(beside);
    }

    auto* column = new QVBoxLayout;
    column->setSpacing(4);
    column->addLayout(heading);
    column->addLayout(row);
    return column;
}

} // namespace toolsluice::gui
