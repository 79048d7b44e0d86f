#pragma once

#include "gui/widgets/theme.h"

#include <QCoreApplication>

namespace toolsluice::gui {

struct CatalogTool;

/// What a tool's row says before anything else, such as "Withheld · ▲ May be poisoned".
struct MarkLabel {
    QString text;
    Tone tone = Tone::Neutral;

    Q_DECLARE_TR_FUNCTIONS(MarkLabel)
};

/// Its text is empty for most tools.
MarkLabel markLabelOf(const CatalogTool& entry);

} // namespace toolsluice::gui
