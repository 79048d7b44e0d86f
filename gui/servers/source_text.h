#pragma once

#include "core/base/result.h"
#include "core/mcp/upstream/source.h"

#include <QMap>

namespace toolsluice::gui {

/// Reads NAME=value lines as people type them or paste them from a shell or a .env file: blank lines,
/// comments, `export`, and quotes, inside which a value may span lines.
Result<QMap<QString, QString>> readEnvironmentText(const QString& text);

/// Text that readEnvironmentText() reads back unchanged.
QString writeEnvironmentText(const QMap<QString, QString>& environment);

/// Without the matching quotes around it, if it has them.
QString withoutQuotes(const QString& text);

/// Adds `Name: value` lines to `source`, as people type them or paste them from a command line or from JSON.
/// A value of `$VARIABLE`, perhaps after a scheme such as Bearer, is read from the environment when it is
/// sent.
Result<mcp::UrlSource> withHeaderText(mcp::UrlSource source, const QString& text);

/// Text that withHeaderText() reads back.
QString writeHeaderText(const mcp::UrlSource& source);

} // namespace toolsluice::gui
