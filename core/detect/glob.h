#pragma once

#include <QString>

#include <memory>
#include <optional>
#include <string>

// Patterns as a shell and .gitignore write them: `*`, `?`, `[a-z]`, and a backslash before a plain character.
namespace toolsluice::detect {

bool hasWildcard(QStringView glob);
/// The one name that a pattern without wildcards matches.
QString unescapedGlob(QStringView glob);
/// A pattern that matches only `text`.
QString escapedGlob(QStringView text);

/// The RE2 syntax for one segment of a path. No wildcard matches a slash.
std::string regexOfGlob(QStringView segment);
/// The same for text in which only `*` is special, and matches anything.
std::string regexOfStars(QStringView text);

/// A regular expression made from those, which must match the whole text. Cheap to copy.
class Glob {
public:
    /// Returns nothing for a bad range such as [z-a], or a pattern of thousands of wildcards.
    static std::optional<Glob> compile(const std::string& regex);
    /// For one that is known to be good, and whose every match holds `literal`. It is compiled when a text
    /// first does, so that a hook need not compile a whole set to judge one path.
    static Glob deferred(std::string regex, std::string literal);

    bool matches(std::string_view utf8) const;

private:
    class Regex;

    std::shared_ptr<Regex> m_regex;
    std::string m_literal;
};

} // namespace toolsluice::detect
