#pragma once

#include <QStringList>

#include <vector>

namespace toolsluice::cli {

/// Writes to stdout, unchanged. Pass strangers' text through visibleText() first.
void printLine(QByteArrayView line);
void printText(const QString& line);

/// Writes "toolsluice: message" to stderr, with control characters spelt out.
void printDiagnostic(const QString& message);

/// Prints aligned columns; the first row is the heading. Cells may hold strangers' text.
void printTable(const std::vector<QStringList>& rows);

} // namespace toolsluice::cli
