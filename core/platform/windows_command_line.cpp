#include "core/platform/windows_command_line.h"

#include <QRegularExpression>

#include <algorithm>

namespace toolsluice::platform {

namespace {

/// Backslashes are plain, except before a quote. `escapedQuote` stands for a quote in the word.
QString inWindowsQuotes(const QString& word, QStringView escapedQuote) {
    QString quoted = "\"";
    qsizetype backslashes = 0;
    for (const QChar each : word) {
        if (each == '"') {
            quoted.append(QString(backslashes, '\\')).append(escapedQuote);
        } else {
            quoted += each;
        }
        backslashes = each == '\\' ? backslashes + 1 : 0;
    }
    return quoted + QString(backslashes, '\\') + '"';
}

/// cmd.exe knows no \" and would take it for the end of the quotes, so a quote is doubled.
QString batchWord(const QString& word) {
    const auto isPlain = [](QChar each) {
        return each.isLetterOrNumber() || QStringView(u"@#$*+-./:?\\_").contains(each);
    };
    // Many batch files compare %1 with a flag, and would see the quotes.
    if (!word.isEmpty() && std::ranges::all_of(word, isPlain) && !word.endsWith('\\')) {
        return word;
    }
    return inWindowsQuotes(word, u"\"\"").replace('%', '%' + percentVariable + '%');
}

} // namespace

QString programCommandLine(const QString& program, const QStringList& arguments) {
    const auto needsQuotes = [](QChar each) { return each.isSpace() || each == '"'; };
    QString line = '"' + program + '"';
    for (const QString& word : arguments) {
        line +=
            ' ' + (word.isEmpty() || std::ranges::any_of(word, needsQuotes) ? inWindowsQuotes(word, u"\\\"")
                                                                            : word);
    }
    return line;
}

bool isBatchFile(const QString& path) {
    return path.endsWith(u".cmd", Qt::CaseInsensitive) || path.endsWith(u".bat", Qt::CaseInsensitive);
}

Result<QString> batchCommandLine(const QString& batchFile, const QStringList& arguments) {
    constexpr qsizetype maxLineLength = 8191;
    const QString advice =
        QString(" cmd.exe, which runs %1, cannot pass that on. Name the program that this file "
                "starts instead, such as node and its script.")
            .arg(batchFile);
    QString words = inWindowsQuotes(batchFile, {}).replace('%', '%' + percentVariable + '%');
    for (const QString& word : arguments) {
        if (word.contains('\n') || word.contains('\r')) {
            return failure("An argument holds a line break." + advice);
        }
        words += ' ' + batchWord(word);
    }
    // It runs no AutoRun command, leaves ! alone, and takes off just the outer quotes.
    const QString line = "cmd.exe /d /e:on /v:off /s /c \"" + words + '"';
    if (line.size() > maxLineLength) {
        return failure("The command is over 8,191 characters long." + advice);
    }
    return line;
}

std::optional<QString> scriptOfNodeShim(const QString& text) {
    static const QRegularExpression ofNpm(
        R"re((?s)SET "(NP[MX]_CLI_JS)=%~dp0\\(?<script>[^"%]+)".*\n"%NODE_EXE%" "%\1%" %\*\s*\z)re");
    static const QRegularExpression ofPackage(
        R"re((?s)CALL :find_dp0\s+IF EXIST "%dp0%\\node\.exe".*& "%_prog%" +"%dp0%\\(?<script>[^"%]+)" %\*\s*\z)re");
    for (const QRegularExpression& form : {ofNpm, ofPackage}) {
        if (const QRegularExpressionMatch match = form.match(text); match.hasMatch()) {
            return match.captured("script").replace('\\', '/');
        }
    }
    return std::nullopt;
}

QStringList programFileNames(const QString& path, const QString& pathExt) {
    const QStringList startable{".com", ".exe", ".bat", ".cmd"};
    if (startable.contains(path.right(4), Qt::CaseInsensitive)) {
        return {path};
    }
    QStringList names;
    for (const QString& ending : pathExt.isEmpty() ? startable : pathExt.toLower().split(';')) {
        if (startable.contains(ending.trimmed())) {
            names << path + ending.trimmed();
        }
    }
    return names;
}

} // namespace toolsluice::platform
