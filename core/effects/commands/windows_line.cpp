#include "core/effects/commands/windows_line.h"

#include "core/base/text.h"
#include "core/effects/commands/invocation.h"

#include <QRegularExpression>

#include <algorithm>

namespace toolsluice::effects {

namespace {

bool isAnyOf(QChar character, QStringView characters) {
    return characters.contains(character);
}

/// No other sign counts, since PowerShell takes typographic quotes and dashes for plain ones.
bool isPlainOnWindows(QChar character, bool isQuoted) {
    // Even quotes do not protect & | < > ^ and %, which a batch file such as npm.cmd reads again.
    return character.isLetterOrNumber() || character.isMark() || isAnyOf(character, uR"(_-./\:=+*?~@)") ||
           (isQuoted && isAnyOf(character, u" ,;'#()[]{}"));
}

class WindowsSplitter {
public:
    WindowsSplitter(QStringView text, ShellDialect shell) : m_text(text.trimmed()), m_shell(shell) {}

    WindowsLine split() && {
        while (m_at < m_text.size()) {
            readNext(m_text[m_at++]);
        }
        endCommand();
        return std::move(m_line);
    }

private:
    void doubt(const QString& what) {
        if (m_line.unclear.isEmpty()) {
            m_line.unclear =
                "a line for cmd.exe or PowerShell is read only if it is plain words, and this has " + what;
        }
    }

    void doubt(QChar character) {
        if (m_line.unclear.isEmpty()) {
            doubt('"' + visibleText(QString(character)) + '"');
        }
    }

    void readNext(QChar character) {
        if (character == ' ' || character == '\t') {
            endWord();
        } else if (character == '"' || (character == '\'' && m_shell == ShellDialect::PowerShell)) {
            readQuoted(character);
        } else if (isPlainOnWindows(character, false)) {
            m_word += character;
        } else {
            doubt(character);
            readSign(character);
        }
    }

    void readSign(QChar sign) {
        if (isAnyOf(sign, u"&|;(){}\r\n")) {
            endCommand();
        } else if (isAnyOf(sign, u",<>")) {
            endWord();
            m_isWritten = sign == '>';
        } else if (!isAnyOf(sign, u"^`'")) {
            m_word += sign;
        }
    }

    /// The two shells agree only on quotes around a whole word, or around the value of a flag.
    void readQuoted(QChar quote) {
        const qsizetype end = m_text.indexOf(quote, m_at);
        const QStringView content = m_text.mid(m_at, end < 0 ? -1 : end - m_at);
        m_at = end < 0 ? m_text.size() : end + 1;
        const bool startsValue = m_word.isEmpty() || m_word.endsWith('=') || m_word.endsWith(':');
        if (end < 0 || !startsValue || (m_at < m_text.size() && !m_text[m_at].isSpace())) {
            doubt("a quote that is not around a whole word");
        }
        // PowerShell drops an empty word, and takes a quoted flag for text. A final backslash escapes the
        // quote.
        if (content.isEmpty() || (m_word.isEmpty() && content.startsWith('-')) || content.endsWith('\\')) {
            doubt("a quoted word that programs read in different ways");
        }
        for (const QChar each : content) {
            if (!isPlainOnWindows(each, true)) {
                doubt(each);
            }
        }
        m_word += content;
        m_wasQuoted = true;
    }

    /// cmd.exe needs no space after one of its own commands, as in `rd/s` or `type.env`.
    void splitOffProgram() {
        static const QRegularExpression glued(R"(\A[a-z]++(?=[/\\.=+])(?!\.(?:exe|com|cmd|bat|ps1)\z))");
        const QString name = glued.match(m_word.toLower()).captured();
        if (!name.isEmpty() && findWindowsProgram(name) != nullptr) {
            doubt("no space after its program");
            m_words.push_back({.text = name});
            m_word.remove(0, name.size());
        }
    }

    void endWord() {
        if (m_word.isEmpty()) {
            return;
        }
        // PowerShell fills in @name, and splits a flag at a dot.
        const QStringView flag = QStringView(m_word).left(m_word.indexOf(':'));
        if (m_word.startsWith('@') && !m_wasQuoted && (m_words.empty() || !m_word.contains('/'))) {
            doubt(QChar('@'));
            m_word.remove(0, m_words.empty() && m_word.size() > 1 ? 1 : 0);
        } else if (flag.startsWith('-') && !flag.startsWith(u"--") && flag.contains('.')) {
            doubt("a dot in a flag");
        }
        if (m_words.empty() && !m_isWritten) {
            splitOffProgram();
        }
        (std::exchange(m_isWritten, false) ? m_line.written : m_words)
            .push_back(windowsWordOf(std::exchange(m_word, {})));
        m_wasQuoted = false;
    }

    /// As in `if exist out rd /s out`.
    void guessInnerCommands() {
        constexpr std::size_t maxWordsBefore = 8;
        if (m_words.empty() || !isListed(u"@cmd-prefixes", m_words[0].text.toLower())) {
            return;
        }
        doubt('"' + m_words[0].text + '"');
        for (std::size_t at = 1; at < std::min(m_words.size(), maxWordsBefore); ++at) {
            const QString name = plainProgramName(m_words[at].text);
            if (findWindowsProgram(name) != nullptr || findProgram(name) != nullptr) {
                m_line.commands.emplace_back(m_words.begin() + static_cast<qsizetype>(at), m_words.end());
            }
        }
    }

    void endCommand() {
        endWord();
        m_isWritten = false;
        guessInnerCommands();
        if (!m_words.empty()) {
            m_line.commands.push_back(std::exchange(m_words, {}));
        }
    }

    QStringView m_text;
    ShellDialect m_shell;
    qsizetype m_at = 0;
    QString m_word;
    bool m_wasQuoted = false;
    /// The word follows `>`.
    bool m_isWritten = false;
    CommandWords m_words;
    WindowsLine m_line;
};

} // namespace

CommandWord windowsWordOf(const QString& text) {
    CommandWord word{.text = text};
    if (text == u"~" || text.startsWith(u"~/") || text.startsWith(u"~\\")) {
        word = {.text = "$HOME" + text.sliced(1), .anchor = CommandWord::Anchor::Home};
    }
    const qsizetype wildcard =
        std::ranges::find_if(std::as_const(word.text), [](QChar each) { return isAnyOf(each, u"*?["); }) -
        word.text.cbegin();
    // To cmd.exe, ~ is a folder's name, so a path that climbs out of it has two meanings.
    const bool leavesHome = word.anchor == CommandWord::Anchor::Home && text.contains(u"..");
    if (wildcard < word.text.size() || leavesHome) {
        word.computedAt = std::min(wildcard, word.text.size() - 1);
        word.mayRepeat = true;
        word.isNeverFlag = true;
    }
    return word;
}

WindowsLine splitWindowsLine(QStringView text, ShellDialect shell) {
    if (text.size() > detect::shell::maxLength) {
        return {.unclear = "it is over 262,144 characters long"};
    }
    return WindowsSplitter(text, shell).split();
}

} // namespace toolsluice::effects
