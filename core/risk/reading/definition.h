#pragma once

#include "core/json/json_fwd.h"
#include "core/risk/reading/action.h"
#include "core/risk/reading/sense.h"
#include "core/tool/tool.h"

#include <QStringList>

#include <vector>

namespace toolsluice::risk {

/// One property of an input schema.
struct Argument {
    /// Its name, made safe to show.
    QString shownName() const;
    /// For the start of a reason.
    QString label() const { return QString("Its “%1” argument").arg(shownName()); }

    QString name;
    QString description;
    /// The strings of its `enum` or `const`, also through `$ref`, `anyOf` and the like.
    QStringList choices;
    /// The senses of the last word of its name.
    Senses senses;
    /// The senses of all the words of its name.
    Senses words;
    bool isFreeText = false;
    bool isRequired = false;
    /// Free text that is named or described as SQL or the like.
    bool takesSql = false;
};

/// The schema's properties, and those of the objects just below them.
std::vector<Argument> argumentsOf(const Json& schema);

/// A tool's definition, cut into terms. They point into the tool, which must outlive this.
struct Definition {
    explicit Definition(const Tool& tool);

    /// The first words of the description that have this sense and are not negated.
    std::optional<QString> quoteFor(Sense sense) const;

    /// Whether the description starts with what may be a verb that we do not know.
    bool hasUnknownVerb() const { return !sentences.empty() && opensWithUnknownVerb(sentences.front()); }

    Terms name;
    /// Of the description, or else of the title.
    std::vector<Terms> sentences;
    std::vector<Argument> arguments;
    Context context;
};

/// As much of a description as is read for verbs.
std::vector<Terms> openingSentencesOf(const QString& description);

} // namespace toolsluice::risk
