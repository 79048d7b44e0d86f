#pragma once

#include "core/store/log/log_query.h"

namespace toolsluice::store {

enum class ExportFormat { JsonLines, Csv };

/// These two return no line ending, no control character, and no cell that a spreadsheet would compute.
QByteArray csvHeading();
QByteArray toCsvLine(const LogRow& row);

/// Writes the matching rows, oldest first, to a file that only the user can read. Returns how many.
/// After an error, or if `progress` stops it, the file is as it was.
Result<qint64> exportLog(Database& database, LogFilter filter, ExportFormat format, const QString& path,
                         const LogProgress& progress = {});

} // namespace toolsluice::store
