#pragma once

#include "core/json/json_fwd.h"

#include <QString>

#include <optional>

namespace toolsluice::gui {

/// How typed text is read as a JSON value.
enum class Notation {
    /// Always a string: patterns, folders, hosts and commands.
    Verbatim,
    /// A string, but for `null` and text in double quotes.
    Text,
    /// JSON where it parses, else a string.
    Any,
};

Json readLiteral(const QString& text, Notation notation);
/// Quotes a string only where it would otherwise be misread, or hide something.
QString showLiteral(const Json& value, Notation notation);

/// Nothing unless `text` is a finite number, written with a point.
std::optional<double> readNumber(const QString& text);
QString showNumber(double number);

} // namespace toolsluice::gui
