#include "core/mcp/upstream/command_line.h"

#include "core/platform/paths.h"

#include <QDir>
#include <QRegularExpression>

namespace toolsluice::mcp {

namespace {

constexpr QStringView doubleQuoteMarks = u"\"“”„";
constexpr QStringView singleQuoteMarks = u"'‘’";

bool isVariableName(const QString& text) {
    static const QRegularExpression name(R"(\A[A-Za-z_]\w*\z)");
    return name.match(text).hasMatch();
}

/// Removes what comes along when a command is copied from a page or a terminal.
QString withoutDecoration(QString line) {
    static const QRegularExpression invisible(R"(\A[\s\x{FEFF}\x{200B}]+)");
    static const QRegularExpression fence(R"((?s)\A```[^\n`]*\n(.*)```\z|\A`+([^`]*)`+\z)");
    static const QRegularExpression prompt(
        R"(\A((?:#.*\n\s*)*)(?:[$%>❯]|(?:PS )?[A-Z]:\\[^>\n]*>)[ \t\x{A0}]+)");
    line = line.remove(invisible).trimmed();
    if (const QRegularExpressionMatch match = fence.match(line); match.hasMatch()) {
        line = (match.captured(1) + match.captured(2)).trimmed();
    }
    return line.replace(prompt, "\\1");
}

class CommandSplitter {
public:
    CommandSplitter(QString line, System system)
        : m_line(std::move(line)), m_isWindows(system == System::Windows) {}

    Result<CommandSource> split() {
        while (m_at < m_line.size()) {
            if (const Result<> read = readNext(); !read) {
                return failure(read.error());
            }
        }
        endWord();
        if (m_words.value(0).isEmpty()) {
            return failure("Enter the command that starts the server, such as: npx -y some-mcp-server");
        }
        return CommandSource{
            .program = m_words.first(), .arguments = m_words.mid(1), .environment = m_environment};
    }

private:
    QChar upcoming() const { return m_at < m_line.size() ? m_line[m_at] : QChar(); }

    Result<> readNext() {
        const QChar c = m_line[m_at++];
        if (c.isSpace()) {
            endWord();
            m_hasCommandEnded = m_hasCommandEnded || (c == '\n' && !m_words.isEmpty());
            return {};
        }
        if (c == u'\u200B' || c == u'\uFEFF') {
            // Pages put these in long words, to let them wrap.
            return {};
        }
        if (c == '#' && !m_isInWord) {
            const qsizetype end = m_line.indexOf('\n', m_at);
            m_at = end < 0 ? m_line.size() : end;
            return {};
        }
        if (m_hasCommandEnded) {
            return failure(
                "There is more than one line. Give one command, or end each line but the last with \\.");
        }
        if (m_isWindows && !m_isInWord && QStringView(u"\\^`").contains(c) && skipLineEnd()) {
            return {};
        }
        if (!m_isWindows && c == '\\') {
            readEscape();
            return {};
        }
        return readWordPart(c);
    }

    Result<> readWordPart(QChar c) {
        const bool isAtStart = !m_isInWord;
        const bool isAtValue = isAtStart || m_word.endsWith('=');
        m_isInWord = true;
        // A closing mark inside a word is an apostrophe, as in Bob’s.
        if (doubleQuoteMarks.contains(c) || (singleQuoteMarks.contains(c) && (c != u'’' || isAtValue))) {
            return readQuoted(c);
        }
        if (QStringView(u"|&;<>").contains(c)) {
            return failure(
                QString("'%1' needs a shell, and the server is started without one. Remove it, quote it, "
                        "or write: sh -c '…'")
                    .arg(c));
        }
        if (isAtStart && (c == u'–' || c == u'—')) {
            return failure(
                QString("A word starts with the typographic dash '%1'. Type - or -- instead.").arg(c));
        }
        if (c == '=' && m_words.isEmpty() && m_variable.isEmpty() && isVariableName(m_word)) {
            m_variable = std::exchange(m_word, {});
            return {};
        }
        const bool endsHome = upcoming() == '/' || (m_isWindows && upcoming() == '\\') ||
                              upcoming().isSpace() || upcoming().isNull();
        if (c == '~' && endsHome && (isAtValue || (!m_variable.isEmpty() && m_word.isEmpty()))) {
            m_word += QDir::toNativeSeparators(platform::homeFolder());
            return {};
        }
        return readExpandable(c);
    }

    bool skipLineEnd() {
        static const QRegularExpression lineEnd(R"(\G[ \t\r]*(?:\n|\z))");
        const QRegularExpressionMatch match = lineEnd.match(m_line, m_at);
        m_at = match.hasMatch() ? match.capturedEnd() : m_at;
        return match.hasMatch();
    }

    void readEscape() {
        if (skipLineEnd()) {
            return;
        }
        // A one-line field turns a continued line's break into a space.
        const bool isFlattenedBreak = !m_isInWord && upcoming().isSpace();
        if (!isFlattenedBreak) {
            m_word += m_line[m_at++];
            m_isInWord = true;
        }
    }

    Result<> readQuoted(QChar opener) {
        const bool isDouble = doubleQuoteMarks.contains(opener);
        const QStringView marks = isDouble ? doubleQuoteMarks : singleQuoteMarks;
        // Between straight quotes, smart ones are text.
        const QStringView closers = opener == marks.front() ? marks.first(1) : marks;
        while (m_at < m_line.size()) {
            const QChar c = m_line[m_at++];
            if (closers.contains(c)) {
                return {};
            }
            if (!isDouble || (m_isWindows && c == '\\')) {
                m_word += c;
            } else if (c == '\\' && upcoming() == '\n') {
                ++m_at;
            } else if (c == '\\' && QStringView(u"\"\\$`").contains(upcoming())) {
                m_word += m_line[m_at++];
            } else if (Result<> read = readExpandable(c); !read) {
                return read;
            }
        }
        return failure(QString("The quote %1 is never closed.").arg(opener));
    }

    Result<> readExpandable(QChar c) {
        static const QRegularExpression expansion(
            R"(\G(?:\$[A-Za-z_]\w*|\$\{[^}]*\}?|\$\([^)]*\)?|`[^`]*`?))");
        // Two hexadecimal digits are more likely a URL's escape.
        static const QRegularExpression ofWindows(R"(\G(?:%(?![0-9A-Fa-f]{2})[A-Za-z_][\w()]*%|\$env:\w+))");
        QString text = m_isWindows ? ofWindows.match(m_line, m_at - 1).captured() : QString();
        if (text.isEmpty() && (c == '$' || c == '`')) {
            text = expansion.match(m_line, m_at - 1).captured();
        }
        if (text.isEmpty()) {
            m_word += c;
            return {};
        }
        if (text != u"$HOME" && text != u"${HOME}" && text.toUpper() != u"%USERPROFILE%" &&
            text.toUpper() != u"$ENV:USERPROFILE") {
            return failure(
                QString("No shell will fill in %1. Write its value instead, or put it in single quotes "
                        "to pass it as it is.")
                    .arg(text));
        }
        m_word += QDir::toNativeSeparators(platform::homeFolder());
        m_at += text.size() - 1;
        return {};
    }

    void endWord() {
        if (!m_variable.isEmpty()) {
            m_environment.insert(std::exchange(m_variable, {}), m_word);
        } else if (m_isInWord) {
            m_words << m_word;
        }
        m_word.clear();
        m_isInWord = false;
    }

    QString m_line;
    bool m_isWindows;
    qsizetype m_at = 0;
    QString m_word;
    /// The name before the `=` of the word being read, if it is an assignment.
    QString m_variable;
    bool m_isInWord = false;
    bool m_hasCommandEnded = false;
    QStringList m_words;
    QMap<QString, QString> m_environment;
};

QString singleQuoted(QString word, System system) {
    return '\'' + word.replace('\'', system == System::Windows ? R"('"'"')" : R"('\'')") + '\'';
}

QString quotedIfNeeded(const QString& word, System system) {
    static const QRegularExpression plain(R"(\A[\p{L}\p{N}_@+=:,./…-]+\z)");
    static const QRegularExpression special(R"([%$`"]|\\\z)");
    if (system != System::Windows) {
        return word.contains(plain) ? word : singleQuoted(word, system);
    }
    if (word != u"\\" && QString(word).remove('\\').contains(plain)) {
        return word;
    }
    return word.contains(special) ? singleQuoted(word, system) : '"' + word + '"';
}

} // namespace

Result<CommandSource> splitCommandLine(const QString& line, System system) {
    const QString command = withoutDecoration(line);
    if (command.contains(QChar::Null)) {
        return failure("The command holds a NUL character.");
    }
    static const QRegularExpression json(R"(\A(?:\{|"[^"]*"\s*:))");
    if (json.match(command).hasMatch()) {
        return failure(
            "This is JSON. Enter its \"command\" followed by its \"args\", such as: npx -y some-mcp-server");
    }
    return CommandSplitter(command, system).split();
}

QString joinCommandLine(const QStringList& words, System system) {
    QStringList quoted;
    for (const QString& word : words) {
        const bool looksLikeAssignment = quoted.isEmpty() && word.contains('=');
        quoted << (looksLikeAssignment ? singleQuoted(word, system) : quotedIfNeeded(word, system));
    }
    return quoted.join(' ');
}

QString joinCommandLine(const CommandSource& source) {
    QString line;
    for (auto variable = source.environment.cbegin(); variable != source.environment.cend(); ++variable) {
        line += variable.key() + '=' + quotedIfNeeded(variable.value(), platform::thisSystem) + ' ';
    }
    return line + joinCommandLine(QStringList{source.program} + source.arguments);
}

} // namespace toolsluice::mcp
