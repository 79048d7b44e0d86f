#include "core/effects/commands/inspectors.h"

#include <algorithm>

namespace toolsluice::effects {

namespace {

/// Finds the commands of a sed script that write, read or run something.
class SedScript {
public:
    SedScript(QStringView text, Invocation& call) : m_text(text), m_call(call) {}

    /// Whether it is understood, and only prints.
    bool onlyPrints() {
        for (skip(u" \t\n;"); m_at < m_text.size(); skip(u" \t\n;")) {
            if (!readAddresses() || !readCommand()) {
                return false;
            }
        }
        return m_onlyPrints;
    }

private:
    QChar peek() const { return m_at < m_text.size() ? m_text[m_at] : QChar('\n'); }
    QChar take() {
        const QChar c = peek();
        ++m_at;
        return c;
    }
    void skip(QStringView characters) {
        while (m_at < m_text.size() && characters.contains(peek())) {
            ++m_at;
        }
    }
    QStringView takeUntil(QStringView ends) {
        const qsizetype start = std::min(m_at, m_text.size());
        for (m_at = start; !ends.contains(peek()); ++m_at) {
        }
        return m_text.mid(start, m_at - start);
    }

    /// What follows `[`. The delimiter is plain in there, and so is a backslash.
    bool skipBrackets() {
        m_at += peek() == '^' ? 1 : 0;
        m_at += peek() == ']' ? 1 : 0;
        for (QChar c = take(); c != '\n'; c = take()) {
            if (c == ']') {
                return true;
            }
            if (c == '[' && QStringView(u":.=").contains(peek())) {
                const QChar mark = take();
                takeUntil(u":.=]\n");
                if (take() != mark || take() != ']') {
                    return false;
                }
            }
        }
        return false;
    }

    bool skipDelimited(QChar delimiter, bool isPattern) {
        if (QStringView(u"\n\\[]").contains(delimiter) || delimiter.unicode() > 127) {
            return false;
        }
        for (QChar c = take(); c != '\n'; c = take()) {
            if (c == delimiter) {
                return true;
            }
            if (c == '\\') {
                ++m_at;
            } else if (c == '[' && isPattern && !skipBrackets()) {
                return false;
            }
        }
        return false;
    }

    bool readAddresses() {
        constexpr QStringView plain = u"0123456789$,~+ \t";
        for (skip(plain); peek() == '/' || peek() == '\\'; skip(plain)) {
            if (!skipDelimited(take() == '/' ? QChar('/') : take(), true)) {
                return false;
            }
            skip(u"IM");
        }
        skip(u"! \t");
        return true;
    }

    void noteCommand() {
        m_onlyPrints = false;
        m_call.unclear = "its script runs a command";
    }

    void readFileName(ValueKind kind) {
        skip(u" \t");
        m_call.imply(kind, {.text = takeUntil(u"\n").toString()});
        m_onlyPrints = m_onlyPrints && kind == ValueKind::Read;
    }

    bool readSubstitution(bool isPattern) {
        const QChar delimiter = take();
        if (!skipDelimited(delimiter, isPattern) || !skipDelimited(delimiter, false)) {
            return false;
        }
        for (skip(u"0123456789gpiImM \t"); peek() == 'e'; skip(u"0123456789gpiImM \t")) {
            noteCommand();
            ++m_at;
        }
        // A `w` that follows is read as the command, which takes its file in the same way.
        return QStringView(u"w;}#\n").contains(peek());
    }

    bool readCommand() {
        const QChar command = take();
        if (command == 's' || command == 'y') {
            return readSubstitution(command == 's');
        }
        if (QStringView(u"rRwW").contains(command)) {
            readFileName(command.toLower() == 'r' ? ValueKind::Read : ValueKind::Write);
        } else if (QStringView(u":btT").contains(command)) {
            skip(u" \t");
            takeUntil(u" \t;}#\n");
        } else if (QStringView(u"aic").contains(command)) {
            for (takeUntil(u"\\\n"); take() == '\\'; takeUntil(u"\\\n")) {
                ++m_at;
            }
        } else if (command == '#') {
            takeUntil(u"\n");
        } else if (command == 'e') {
            takeUntil(u"\n");
            noteCommand();
        } else if (QStringView(u"qQl").contains(command)) {
            skip(u"0123456789 \t");
        } else {
            return QStringView(u"{}=dDgGhHnNpPxzF").contains(command);
        }
        return true;
    }

    QStringView m_text;
    Invocation& m_call;
    qsizetype m_at = 0;
    bool m_onlyPrints = true;
};

} // namespace

void inspectSed(Invocation& call) {
    const std::vector<Item*> operands = call.operands();
    // BSD sed takes the suffix of -i as a word of its own.
    if (call.has(u"-i") && operands.size() > 2 && operands[0]->value.text.isEmpty() &&
        !call.has(FlagRole::First)) {
        operands[1]->kind = ValueKind::Text;
    }
    QStringList scripts;
    for (const Item& item : call.items) {
        if (item.flag == u"-e" || (item.isOperand() && item.kind == ValueKind::Text)) {
            scripts << item.value.text;
            call.isReadOnly = call.isReadOnly && item.value.isLiteral();
        }
    }
    // Each is read alone, so that no piece can turn the next one into text.
    for (const QString& script : scripts) {
        call.isReadOnly = SedScript(script, call).onlyPrints() && call.isReadOnly;
    }
}

} // namespace toolsluice::effects
