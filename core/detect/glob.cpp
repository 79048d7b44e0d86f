#include "core/detect/glob.h"

#include <QStringList>

#include <re2/re2.h>

#include <mutex>

namespace toolsluice::detect {

namespace {

std::string quotedForRegex(QStringView text) {
    return RE2::QuoteMeta(text.toString().toStdString());
}

/// The index of the `]` that closes the class at `open`, or -1.
qsizetype endOfGlobClass(QStringView glob, qsizetype open) {
    qsizetype at = open + 1;
    if (glob.sliced(at).startsWith('!') || glob.sliced(at).startsWith('^')) {
        ++at;
    }
    // A `]` that comes first is a member, and one that ends a name such as [:alpha:] closes nothing.
    bool isInName = false;
    for (const qsizetype first = at; at < glob.size(); ++at) {
        if (glob[at] == '\\') {
            ++at;
        } else if (glob.sliced(at).startsWith(u"[:")) {
            isInName = true;
        } else if (glob[at] == ']' && at > first && !std::exchange(isInName, false)) {
            return at;
        }
    }
    return -1;
}

std::string regexOfGlobClass(QStringView members) {
    const bool isNegated = members.startsWith('!') || members.startsWith('^');
    QString regex = isNegated ? "[^" : "[";
    for (qsizetype at = isNegated ? 1 : 0; at < members.size(); ++at) {
        const bool isEscaped = members[at] == '\\' && at + 1 < members.size();
        at += isEscaped ? 1 : 0;
        if (isEscaped && members[at].unicode() < 128 && !members[at].isLetterOrNumber()) {
            regex += '\\';
        }
        regex += members[at];
    }
    return (regex + (isNegated ? "\\/]" : "]")).toStdString();
}

} // namespace

bool hasWildcard(QStringView glob) {
    const qsizetype lastBracket = glob.lastIndexOf(']');
    for (qsizetype at = 0; at < glob.size(); ++at) {
        if (glob[at] == '\\') {
            ++at;
        } else if (glob[at] == '*' || glob[at] == '?' || (glob[at] == '[' && at < lastBracket)) {
            return true;
        }
    }
    return false;
}

QString unescapedGlob(QStringView glob) {
    QString text;
    for (qsizetype at = 0; at < glob.size(); ++at) {
        at += glob[at] == '\\' && at + 1 < glob.size() ? 1 : 0;
        text += glob[at];
    }
    return text;
}

QString escapedGlob(QStringView text) {
    QString glob;
    for (const QChar each : text) {
        if (QStringView(u"\\*?[{$").contains(each)) {
            glob += '\\';
        }
        glob += each;
    }
    return glob;
}

std::string regexOfGlob(QStringView segment) {
    std::string regex;
    QString plain;
    const auto add = [&](const std::string& wildcard) {
        regex += quotedForRegex(std::exchange(plain, {})) + wildcard;
    };
    bool mayHaveClass = true;
    for (qsizetype at = 0; at < segment.size(); ++at) {
        const QChar each = segment[at];
        const qsizetype end = each == '[' && mayHaveClass ? endOfGlobClass(segment, at) : -1;
        if (end >= 0) {
            add(regexOfGlobClass(segment.sliced(at + 1, end - at - 1)));
            at = end;
        } else if (each == '*' || each == '?') {
            add(each == '*' ? "[^/]*" : "[^/]");
        } else {
            mayHaveClass = mayHaveClass && each != '[';
            at += each == '\\' && at + 1 < segment.size() ? 1 : 0;
            plain += segment[at];
        }
    }
    add({});
    return regex;
}

std::string regexOfStars(QStringView text) {
    std::string regex;
    for (const QStringView part : text.split('*')) {
        regex += quotedForRegex(part) + ".*";
    }
    return regex.substr(0, regex.size() - 2);
}

class Glob::Regex {
public:
    explicit Regex(std::string text) : m_text(std::move(text)) {}

    const RE2& compiled() {
        std::call_once(m_once, [this] {
            RE2::Options options;
            options.set_log_errors(false);
            options.set_dot_nl(true);
            options.set_never_capture(true);
            options.set_max_mem(1 << 19);
            m_compiled = std::make_unique<const RE2>(m_text, options);
        });
        return *m_compiled;
    }

private:
    std::string m_text;
    std::once_flag m_once;
    std::unique_ptr<const RE2> m_compiled;
};

std::optional<Glob> Glob::compile(const std::string& regex) {
    const Glob glob = deferred(regex, {});
    return glob.m_regex->compiled().ok() ? std::optional(glob) : std::nullopt;
}

Glob Glob::deferred(std::string regex, std::string literal) {
    Glob glob;
    glob.m_regex = std::make_shared<Regex>(std::move(regex));
    glob.m_literal = std::move(literal);
    return glob;
}

bool Glob::matches(std::string_view utf8) const {
    return utf8.find(m_literal) != std::string_view::npos &&
           RE2::FullMatch({utf8.data(), utf8.size()}, m_regex->compiled());
}

} // namespace toolsluice::detect
