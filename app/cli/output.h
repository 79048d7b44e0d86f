#pragma once

#include "core/base/result.h"

#include <QStringList>

#include <vector>

namespace toolsluice::cli {

/// Writes to stdout, unchanged. Pass untrusted text through visibleText() first.
void printLine(QByteArrayView line);
void printText(const QString& line);
/// Prints each line of an untrusted text after `prefix`.
void printPrefixed(const QString& prefix, const QString& text);
/// Writes a JSON text, with the characters that a terminal would act on or hide as escapes.
void printJson(QByteArrayView json);
/// Fails if anything that was printed could not be written.
Result<> checkOutput();

/// Writes "toolsluice: message" to stderr, with control characters made visible.
void printDiagnostic(const QString& message);
/// From now on printDiagnostic() does not wait for a full stderr. A gateway calls it, since its client may
/// never read that.
void dropUnreadDiagnostics();

/// Prints aligned columns; the first row is the heading. Cells may hold untrusted text.
void printTable(const std::vector<QStringList>& rows);

} // namespace toolsluice::cli
