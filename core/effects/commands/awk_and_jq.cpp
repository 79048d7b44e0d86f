#include "core/effects/commands/inspectors.h"

#include <algorithm>

namespace toolsluice::effects {

namespace {

bool isProgramWordCharacter(QChar c) {
    return c.isLetterOrNumber() || c == '_';
}

/// Looks for pipes, redirects and the words that reach outside an awk program.
///
/// Only a full parser can tell a division from a regular expression. So from the first slash that is in
/// doubt, strings and comments are no longer skipped, and everything counts as code.
class AwkProgram {
public:
    explicit AwkProgram(QStringView text) : m_text(text) {}

    bool onlyPrints() {
        if (m_text.contains(u"\\\n") || m_text.contains(u"\\\r")) {
            return false;
        }
        while (m_at < m_text.size()) {
            const QChar c = m_text[m_at];
            if (!(c.isLetter() || c == '_' ? readName() : readSign())) {
                return false;
            }
            m_previous = c.isSpace() && c != '\n' ? m_previous : c;
        }
        return true;
    }

private:
    bool readName() {
        const QStringView rest = m_text.mid(m_at);
        const QStringView name =
            rest.first(std::ranges::find_if_not(rest, isProgramWordCharacter) - rest.begin());
        m_at += name.size();
        // A number such as 1e5 or 0xf may run into the name.
        if (name.endsWith(u"print") || name.endsWith(u"printf")) {
            m_isPrinting = true;
            m_brackets = 0;
        }
        return !isListed(u"@awk-outside", name);
    }

    /// Skips a string or a regular expression, unless awks differ on where it ends.
    void skipLiteral(QChar end) {
        qsizetype brackets = 0;
        for (qsizetype at = m_at; at < m_text.size() && m_text[at] != '\n'; ++at) {
            const QChar c = m_text[at];
            if (c == end) {
                m_isSure = brackets == 0;
                m_at = m_isSure ? at + 1 : m_at;
                return;
            }
            if (c == '\\') {
                ++at;
            } else if (c == '[' && end == '/') {
                ++brackets;
                at += m_text.mid(at + 1).startsWith(u'^') ? 1 : 0;
                at += m_text.mid(at + 1).startsWith(u']') ? 1 : 0;
            } else if (c == ']' && brackets > 0) {
                --brackets;
            }
        }
        m_isSure = false;
    }

    bool readSign() {
        const QChar c = m_text[m_at++];
        if (c == '|') {
            return m_at < m_text.size() && m_text[m_at++] == '|';
        }
        if (c == '@' || (c == '>' && m_isPrinting && (m_brackets <= 0 || !m_isSure))) {
            return false;
        }
        if (!m_isSure) {
            return true;
        }
        if (c == '"' || (c == '/' && QStringView(u"(,{};&|!~=\n").contains(m_previous))) {
            skipLiteral(c);
        } else if (c == '/') {
            m_isSure = false;
        } else if (c == '#') {
            const qsizetype end = m_text.indexOf(u'\n', m_at);
            m_at = end < 0 ? m_text.size() : end;
        } else if (c == '(' || c == ')') {
            m_brackets += c == '(' ? 1 : -1;
        } else if (c == ';' || c == '}') {
            m_isPrinting = false;
        }
        return true;
    }

    QStringView m_text;
    qsizetype m_at = 0;
    QChar m_previous = '\n';
    bool m_isSure = true;
    bool m_isPrinting = false;
    qsizetype m_brackets = 0;
};

bool isInlineProgram(const Item& item) {
    return item.isOperand() && item.kind == ValueKind::Text;
}

void judgeAwkProgram(Invocation& call, const CommandWord& program) {
    const bool onlyPrints = AwkProgram(program.text).onlyPrints();
    call.isReadOnly = call.isReadOnly && program.isLiteral() && onlyPrints;
    if (!onlyPrints) {
        call.imply(ValueKind::Write, {.text = call.program}).unclear = "its program may write a file";
    }
    if (!onlyPrints && program.text.contains(u"system")) {
        call.unclear = "its program may run a command";
    }
}

} // namespace

void inspectAwk(Invocation& call) {
    for (Item& item : call.items) {
        const QString& text = item.value.text;
        if (isInlineProgram(item)) {
            judgeAwkProgram(call, item.value);
        } else if (item.isOperand() && text.contains('=') && detect::shell::isName(text.section('=', 0, 0))) {
            item.kind = ValueKind::Text;
        } else if (item.isOperand() && text.startsWith(u"/inet")) {
            // GNU awk opens a connection for such a name.
            call.isReadOnly = false;
        }
    }
}

bool reachesOutsideFilter(QStringView filter) {
    for (qsizetype at = 0; at < filter.size(); ++at) {
        const QStringView rest = filter.mid(at);
        const QStringView name =
            rest.first(std::ranges::find_if_not(rest, isProgramWordCharacter) - rest.begin());
        if (!name.isEmpty() && (at == 0 || filter[at - 1] != '.') && isListed(u"@jq-outside", name)) {
            return true;
        }
        at += name.size();
    }
    return false;
}

void inspectJq(Invocation& call) {
    for (Item& item : call.items) {
        if (isInlineProgram(item)) {
            call.isReadOnly =
                call.isReadOnly && !item.value.isComputed() && !reachesOutsideFilter(item.value.text);
        }
    }
    // yq takes a lone operand as a file, if there is one of that name.
    const std::vector<Item*> operands = call.operands();
    if (call.program == u"yq" && operands.size() == 1) {
        operands[0]->kind = ValueKind::Word;
    }
}

} // namespace toolsluice::effects
