#include "gui/servers/environment_text.h"

#include <QCoreApplication>
#include <QRegularExpression>

namespace toolsluice::gui {

namespace {

bool startsWithQuote(const QString& text) {
    return text.startsWith('"') || text.startsWith('\'');
}

bool isQuoted(const QString& text) {
    return text.size() >= 2 && startsWithQuote(text) && text.endsWith(text.front());
}

} // namespace

QString withoutQuotes(const QString& text) {
    return isQuoted(text) ? text.sliced(1, text.size() - 2) : text;
}

Result<QMap<QString, QString>> readEnvironmentText(const QString& text) {
    static const QRegularExpression assignment(R"(^\s*(?:export\s+)?([^\s="']+)\s*=\s*(.*)$)");
    const QStringList lines = QString(text).replace("\r\n", "\n").split('\n');
    QMap<QString, QString> environment;
    for (qsizetype index = 0; index < lines.size(); ++index) {
        if (const QString line = lines[index].trimmed(); line.isEmpty() || line.startsWith('#')) {
            continue;
        }
        const qsizetype lineNumber = index + 1;
        const QRegularExpressionMatch match = assignment.match(lines[index]);
        QString value = match.captured(2);
        const auto isOpen = [&value] { return startsWithQuote(value) && !isQuoted(value.trimmed()); };
        while (isOpen() && index + 1 < lines.size()) {
            value += '\n' + lines[++index];
        }
        if (!match.hasMatch() || isOpen()) {
            // The line itself may hold a secret.
            return failure(
                QCoreApplication::translate(
                    "Environment", "Line %1 of the environment must be NAME=value, with any quote closed.")
                    .arg(lineNumber));
        }
        environment[match.captured(1)] = withoutQuotes(value.trimmed());
    }
    return environment;
}

QString writeEnvironmentText(const QMap<QString, QString>& environment) {
    QStringList lines;
    for (auto entry = environment.begin(); entry != environment.end(); ++entry) {
        const QString& value = entry.value();
        const bool needsQuotes = value != value.trimmed() || value.contains('\n') || startsWithQuote(value);
        const QString quote = !needsQuotes ? "" : value.contains('"') ? "'" : "\"";
        lines << entry.key() + '=' + quote + value + quote;
    }
    return lines.join('\n');
}

} // namespace toolsluice::gui
