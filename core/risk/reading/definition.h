#pragma once

#include "core/risk/reading/action.h"
#include "core/risk/reading/arguments.h"
#include "core/tool/tool.h"

namespace toolsluice::risk {

/// A tool's definition, cut into terms. They point into the tool, which must outlive this.
struct Definition {
    explicit Definition(const Tool& tool);

    /// The first words of the description that have this sense and are not negated.
    std::optional<QString> quoteFor(Sense sense) const;

    Terms name;
    /// Of the description, or else of the title.
    std::vector<Terms> sentences;
    std::vector<Argument> arguments;
    Context context;
};

/// As much of a description as is read for verbs.
std::vector<Terms> openingSentencesOf(const QString& description);

} // namespace toolsluice::risk
