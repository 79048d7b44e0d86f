#include "core/effects/named_argument.h"

#include "core/json/json.h"

namespace toolsluice::effects {

std::vector<NamedArgument> namedArgumentsOf(const QString& tool, const std::vector<Argument>& arguments) {
    std::vector<NamedArgument> named;
    for (const Argument& argument : arguments) {
        QStringList path = argument.path;
        while (path.endsWith("*")) {
            path.removeLast();
        }
        if (path.isEmpty()) {
            continue;
        }
        if (named.empty() || named.back().path != path) {
            named.push_back(
                {.path = path, .words = wordsOfName(path.last()), .byName = roleAtCall(tool, path)});
        }
        NamedArgument& each = named.back();
        each.description =
            (each.description + ' ' + argument.description.left(maxDescriptionRead)).simplified();
        each.format = argument.format;
        each.choices = argument.choices;
        each.takesText = each.takesText || argument.accepts(ValueType::String);
        each.takesNumber = argument.accepts(ValueType::Number) || argument.accepts(ValueType::Integer);
    }
    return named;
}

bool mentionsFiles(const QString& text) {
    static const Wording files("files?|file ?(?:name|path|system)s?|director(?:y|ies)|folders?|dirs?|disk");
    return files.isIn(text);
}

bool isDescribedAsOutput(const NamedArgument& argument) {
    static const Wording output("sav(?:e|es|ed|ing)|writ(?:e|es|ten|ing)|overwrit\\w+|output|destination");
    return output.isIn(argument.description) || argument.nameHas({u"output", u"out", u"save"});
}

bool isDescribedAsPath(const NamedArgument& argument) {
    static const Wording path = Wording::opening(
        "(?:(?:absolute|relative|full|local|input|output|source|destination|target|root|or) )*"
        "(?:(?:file|directory|folder) ?paths?|paths? (?:to|of|for) (?:\\S+ ){0,4}(?:file|directory|folder)s?|"
        "(?:file|directory|folder)s? to (?:read|write|open|save|search|scan|list|upload|delete))|"
        "(?:absolute|local) paths?");
    return (path.isIn(argument.description) && !argument.nameHas({u"id", u"ids", u"exclude", u"ignore"})) ||
           isAmong(argument.format, {u"path", u"file-path", u"directory-path"});
}

bool isDescribedAsUrl(const NamedArgument& argument) {
    static const Wording url =
        Wording::opening("(?:(?:full|absolute|target|web|website|page|https?) )*urls?");
    static const Wording host("host ?name|ip address|domain name");
    return isAmong(argument.format, {u"uri", u"url", u"hostname"}) || url.isIn(argument.description) ||
           argument.isCalled({u"hostname"}) ||
           (argument.isCalled({u"link", u"links"}) && argument.description.isEmpty()) ||
           (argument.isCalled({u"host", u"hosts", u"domain", u"server"}) && host.isIn(argument.description));
}

bool choosesAmongWords(const NamedArgument& argument) {
    static const QRegularExpression word(R"(\A[\w -]*+\z)");
    return !argument.choices.empty() && std::ranges::all_of(argument.choices, [](const SharedJson& choice) {
        return !choice->is_string() || choice->get<QString>().contains(word);
    });
}

} // namespace toolsluice::effects
