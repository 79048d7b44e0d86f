#include "gui/rules/literals.h"

#include "core/base/text.h"
#include "core/json/json.h"

#include <QLocale>

#include <cmath>

namespace toolsluice::gui {

Json readLiteral(const QString& text, Notation notation) {
    if (notation == Notation::Verbatim) {
        return text;
    }
    Result<Json> parsed = parseJson(text.toUtf8());
    if (parsed && (notation == Notation::Any || parsed->is_string() || parsed->is_null())) {
        return std::move(*parsed);
    }
    return text;
}

QString showLiteral(const Json& value, Notation notation) {
    if (!value.is_string()) {
        return toQString(compactJson(value));
    }
    auto text = value.get<QString>();
    if (notation == Notation::Verbatim) {
        return text;
    }
    const bool isPlain =
        text == text.trimmed() && text == visibleText(text) && readLiteral(text, notation) == value;
    return isPlain ? text : toQString(value.dump(-1, ' ', true, Json::error_handler_t::replace));
}

std::optional<double> readNumber(const QString& text) {
    bool isNumber = false;
    const double number = text.toDouble(&isNumber);
    return isNumber && std::isfinite(number) ? std::optional(number) : std::nullopt;
}

QString showNumber(double number) {
    return QString::number(number, 'f', QLocale::FloatingPointShortest);
}

} // namespace toolsluice::gui
