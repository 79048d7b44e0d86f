#pragma once

#include <QString>

class QLayout;
class QWidget;

namespace toolsluice::gui {

/// `field` under its label, which also becomes its accessible name. `beside` stands to the field's right.
QLayout* labelledField(const QString& label, QWidget* field, const QString& hint = {},
                       QWidget* beside = nullptr);

} // namespace toolsluice::gui
