#include "app/cli/output.h"

#include "core/base/text.h"
#include "core/platform/standard_streams.h"

namespace toolsluice::cli {

namespace {

bool dropsUnreadDiagnostics = false;

/// The first failure, if there was one.
Result<>& outputOutcome() {
    static Result<> outcome;
    return outcome;
}

} // namespace

void printLine(QByteArrayView line) {
    outputOutcome() = outputOutcome().and_then([&] { return platform::writeLineToStdout(line); });
}

void printText(const QString& line) {
    printLine(line.toUtf8());
}

void printPrefixed(const QString& prefix, const QString& text) {
    for (const QString& line : text.split('\n', Qt::SkipEmptyParts)) {
        printText(prefix + visibleText(line, LineBreaks::Keep));
    }
}

void printJson(QByteArrayView json) {
    printText(withInvisibleEscaped(toQString(json)));
}

Result<> checkOutput() {
    return outputOutcome();
}

void printDiagnostic(const QString& message) {
    const QByteArray line = ("toolsluice: " + visibleText(message, LineBreaks::Keep)).toUtf8();
    if (dropsUnreadDiagnostics) {
        platform::offerToStderr(line + '\n');
    } else {
        platform::writeLineToStderr(line);
    }
}

void dropUnreadDiagnostics() {
    dropsUnreadDiagnostics = true;
}

void printTable(const std::vector<QStringList>& rows) {
    std::vector<QStringList> shown = rows;
    QList<qsizetype> widths;
    for (QStringList& row : shown) {
        widths.resize(std::max(widths.size(), row.size()));
        for (qsizetype column = 0; column < row.size(); ++column) {
            row[column] = visibleText(row[column]);
            widths[column] = std::max(widths[column], row[column].size());
        }
    }
    for (QStringList& row : shown) {
        for (qsizetype column = 0; column + 1 < row.size(); ++column) {
            row[column] = row[column].leftJustified(widths[column]);
        }
        printText(row.join("  "));
    }
}

} // namespace toolsluice::cli
