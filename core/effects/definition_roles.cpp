#include "core/effects/definition_roles.h"

#include <QRegularExpression>

namespace toolsluice::effects {

namespace {

/// "working" and "dir" for workingDir, working_dir and each item of either.
QStringList wordsOfArgument(QStringList path) {
    static const QRegularExpression boundary("[^A-Za-z0-9]+|(?<=[a-z0-9])(?=[A-Z])");
    path.removeAll("*");
    return path.value(path.size() - 1).split(boundary, Qt::SkipEmptyParts).join(' ').toLower().split(' ');
}

bool isAmongWords(const QString& word, const char* words) {
    return QString(words).split(' ').contains(word);
}

std::optional<ArgumentRole> roleOfText(const Argument& argument, const QString& noun) {
    static const QRegularExpression aboutFiles(R"(\b(path|director(y|ies)|folder|file)s?\b)",
                                               QRegularExpression::CaseInsensitiveOption);
    if (argument.format == "uri" || argument.format == "url" ||
        isAmongWords(noun, "url urls uri uris href link links endpoint")) {
        return ArgumentRole::Url;
    }
    // The items of an array named "command" are the words of one command.
    if (isAmongWords(noun, argument.path.endsWith("*") ? "commands cmds" : "command commands cmd cmdline")) {
        return ArgumentRole::Command;
    }
    const bool isEndOfMove = isAmongWords(noun, "source src destination dest dst") &&
                             (argument.description.isEmpty() || argument.description.contains(aboutFiles));
    if (isEndOfMove || isAmongWords(noun, "path paths file files filename filepath dir dirs directory "
                                          "directories folder folders cwd workdir")) {
        return ArgumentRole::Path;
    }
    return std::nullopt;
}

} // namespace

std::optional<ArgumentRole> roleOf(const Argument& argument) {
    if (!argument.choices.empty()) {
        return std::nullopt;
    }
    const QStringList words = wordsOfArgument(argument.path);
    const auto isOfAmount = [](const QString& word) {
        return isAmongWords(word, "amount amounts price total cost cents quantity qty budget fee");
    };
    if ((argument.accepts(ValueType::Number) || argument.accepts(ValueType::Integer)) &&
        std::ranges::any_of(words, isOfAmount)) {
        return ArgumentRole::Amount;
    }
    const bool canBeText = argument.types.empty() || argument.accepts(ValueType::String);
    return canBeText ? roleOfText(argument, words.last()) : std::nullopt;
}

} // namespace toolsluice::effects
