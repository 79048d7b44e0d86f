#pragma once

#include "core/effects/roles.h"
#include "core/tool/argument_schema.h"

#include <QRegularExpression>

#include <algorithm>

// What one argument's own name, description and schema say, whatever its tool does.
namespace toolsluice::effects {

/// What an argument is comes first in its description.
inline constexpr qsizetype maxDescriptionRead = 600;

/// Words to look for in a description, in any letter case.
class Wording {
public:
    explicit Wording(const QString& pattern)
        : m_pattern("\\b(?:" + pattern + ")\\b", QRegularExpression::CaseInsensitiveOption) {}

    /// "Timeout of the shell command" mentions a command, and "The shell command" opens with one.
    static Wording opening(const QString& pattern) {
        return Wording("^(?:(?:the|an?|optional|required|list of|array of)[,:.]? )*(?:" + pattern + ')');
    }

    bool isIn(const QString& text) const { return text.contains(m_pattern); }

private:
    QRegularExpression m_pattern;
};

/// An argument that has a name, together with its items if it is an array.
struct NamedArgument {
    QStringList path;
    QStringList words;
    QString description;
    QString format;
    std::vector<SharedJson> choices;
    bool takesText = false;
    bool takesNumber = false;
    std::optional<Role> byName;

    bool isCalled(std::initializer_list<QStringView> nouns) const {
        return !words.isEmpty() && isAmong(words.last(), nouns);
    }
    bool nameHas(std::initializer_list<QStringView> any) const {
        return std::ranges::any_of(words, [&](const QString& word) { return isAmong(word, any); });
    }
    bool isBeside(const NamedArgument& other) const {
        return path.first(path.size() - 1) == other.path.first(other.path.size() - 1);
    }
};

std::vector<NamedArgument> namedArgumentsOf(const QString& tool, const std::vector<Argument>& arguments);

bool mentionsFiles(const QString& text);
bool isDescribedAsOutput(const NamedArgument& argument);
bool isDescribedAsPath(const NamedArgument& argument);
bool isDescribedAsUrl(const NamedArgument& argument);
bool choosesAmongWords(const NamedArgument& argument);

} // namespace toolsluice::effects
