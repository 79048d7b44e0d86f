#pragma once

#include "core/base/result.h"
#include "core/mcp/upstream/source.h"

namespace toolsluice::gui {

/// Adds `Name: value` lines to `source`, as people type them or paste them from a command line or from JSON.
/// A value of `$VARIABLE`, perhaps after a scheme such as Bearer, is read from the environment when it is
/// sent.
Result<mcp::UrlSource> withHeaderText(mcp::UrlSource source, const QString& text);

/// Text that withHeaderText() reads back.
QString writeHeaderText(const mcp::UrlSource& source);

} // namespace toolsluice::gui
