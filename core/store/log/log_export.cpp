#include "core/store/log/log_export.h"

#include "core/base/file_access.h"
#include "core/base/text.h"
#include "core/json/json.h"

#include <QRegularExpression>
#include <QSaveFile>

namespace toolsluice::store {

namespace {

constexpr int exportPageRows = 1000;

QByteArray csvCell(const Json& value) {
    // Where the list separator is a semicolon, a spreadsheet also starts a cell after each of those.
    static const QRegularExpression formula(R"((\A|;)(?=[\s"]*[=+\-@＝＋－＠]))",
                                            QRegularExpression::UseUnicodePropertiesOption);
    if (value.is_null()) {
        return {};
    }
    QString text = visibleText(value.is_string() ? value.get<QString>() : toQString(compactJson(value)));
    return '"' + text.replace(formula, R"(\1')").replace('"', "\"\"").toUtf8() + '"';
}

Result<qint64> writeLogRows(Database& database, LogFilter filter, ExportFormat format, QIODevice& file,
                            const LogProgress& progress) {
    const Result<LogCounts> total = countLog(database, filter);
    if (!total) {
        return failure(total.error());
    }
    qint64 written = 0;
    while (!progress || progress(written, total->calls)) {
        const auto rows = readLog(database, filter, LogOrder::OldestFirst, exportPageRows);
        if (!rows || rows->empty()) {
            return rows.map([&](const std::vector<LogRow>&) { return written; });
        }
        for (const LogRow& row : *rows) {
            file.write(format == ExportFormat::Csv ? toCsvLine(row) + "\r\n" : toJsonLine(row) + '\n');
        }
        written += std::ssize(*rows);
        filter.afterId = rows->back().id;
    }
    return failure("The export was cancelled.");
}

} // namespace

QByteArray csvHeading() {
    const Json anyRow = toJson({});
    QByteArrayList names;
    for (const auto& field : anyRow.items()) {
        names << QByteArray::fromStdString(field.key());
    }
    return names.join(',');
}

QByteArray toCsvLine(const LogRow& row) {
    QByteArrayList cells;
    for (const Json& value : toJson(row)) {
        cells << csvCell(value);
    }
    return cells.join(',');
}

Result<qint64> exportLog(Database& database, LogFilter filter, ExportFormat format, const QString& path,
                         const LogProgress& progress) {
    QSaveFile file(path);
    const auto cannotWrite = [&] {
        return failure(QString("Cannot write %1: %2.").arg(path, file.errorString()));
    };
    if (!file.open(QIODevice::WriteOnly)) {
        return cannotWrite();
    }
    restrictToOwner(file);
    if (format == ExportFormat::Csv) {
        // Without a byte order mark, Excel does not read the file as UTF-8.
        file.write("\xEF\xBB\xBF" + csvHeading() + "\r\n");
    }
    Result<qint64> written = newestLogId(database).and_then([&](qint64 newest) {
        filter.beforeId = newest + 1;
        return writeLogRows(database, filter, format, file, progress);
    });
    // commit() in Qt 6.4 does not report a failure of its own flush.
    if (written && !file.flush()) {
        // A flush that stops part of the way has no cause until it is tried again.
        file.flush();
        return cannotWrite();
    }
    if (written && !file.commit()) {
        return cannotWrite();
    }
    return written;
}

} // namespace toolsluice::store
