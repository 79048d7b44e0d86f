#include "gui/pages/policy/tools/tool_marks.h"

#include "gui/state/tool_catalog.h"

namespace toolsluice::gui {

namespace {

MarkLabel labelOfMark(ToolMark mark) {
    switch (mark) {
    case ToolMark::New:
        return {MarkLabel::tr("New"), Tone::Accent};
    case ToolMark::Changed:
        return {MarkLabel::tr("Changed"), Tone::Warning};
    case ToolMark::Withheld:
        return {MarkLabel::tr("Withheld"), Tone::Danger};
    case ToolMark::None:
        break;
    }
    return {};
}

} // namespace

MarkLabel markLabelOf(const CatalogTool& entry) {
    MarkLabel label = labelOfMark(entry.mark);
    if (!entry.warnings.empty()) {
        label = {label.text + (label.text.isEmpty() ? "" : " · ") + MarkLabel::tr("▲ May be poisoned"),
                 Tone::Danger};
    }
    return label;
}

} // namespace toolsluice::gui
