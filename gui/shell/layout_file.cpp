#include "gui/shell/layout_file.h"

#include "core/base/files.h"
#include "core/base/text.h"
#include "core/json/json.h"

#include <algorithm>

namespace toolsluice::gui {

namespace {

constexpr qint64 maxLayoutBytes = 65'536;
constexpr int widestPane = 20'000;

bool isListOfWidths(const Json& list) {
    return list.is_array() && std::ranges::all_of(list, [](const Json& width) {
               return width.is_number_integer() && width > 0 && width <= widestPane;
           });
}

} // namespace

QString layoutPath(const store::Home& home) {
    return home.dataFolder() + "/window.json";
}

SavedLayout readLayout(const store::Home& home) {
    const Json saved =
        parseJson(readFile(layoutPath(home), maxLayoutBytes).value_or(QByteArray())).value_or(Json());
    SavedLayout layout{
        .geometry = QByteArray::fromBase64(stringMember(saved, "geometry").value_or(QString()).toLatin1()),
        .page = stringMember(saved, "page").value_or(QString())};
    if (const Json* widths = findMember(saved, "widths"); widths != nullptr && widths->is_object()) {
        for (const auto& part : widths->items()) {
            if (isListOfWidths(part.value())) {
                const auto list = part.value().get<std::vector<int>>();
                layout.widths[toQString(part.key())] = QList<int>(list.begin(), list.end());
            }
        }
    }
    return layout;
}

Result<> writeLayout(const store::Home& home, const SavedLayout& layout) {
    Json widths = Json::object();
    for (auto part = layout.widths.begin(); part != layout.widths.end(); ++part) {
        widths[part.key().toStdString()] = std::vector<int>(part->begin(), part->end());
    }
    const Json saved{
        {"geometry", layout.geometry.toBase64().toStdString()}, {"page", layout.page}, {"widths", widths}};
    return writeFileAtomically(layoutPath(home), prettyJson(saved) + '\n', NewFileAccess::OwnerOnly);
}

} // namespace toolsluice::gui
