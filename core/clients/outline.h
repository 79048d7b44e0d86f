#pragma once

#include "core/base/result.h"
#include "core/json/jsonc.h"

// The values of a JSON or TOML text, each with its place in the text.
namespace toolsluice::clients {

enum class Syntax { Json, Toml };

using KeyPath = QStringList;

using jsonc::Node;
using jsonc::Span;

struct Outline {
    Node root;
    /// For JSON: the text with its comments and trailing commas blanked out.
    QString bare;
};

/// JSON may have comments and trailing commas, and may be blank. An error has the line and column.
Result<Outline> outlineOf(const QString& text, Syntax syntax);

} // namespace toolsluice::clients
