#pragma once

#include "core/risk/badge.h"
#include "core/risk/reading/terms.h"

#include <optional>

namespace toolsluice::risk {

/// What the rest of the definition says, for verbs that mean different things in different contexts.
struct Context {
    /// The senses of the name's words.
    Senses name;
    /// Those of the name, the description and the arguments' names.
    Senses anywhere;
    /// The name, the first sentence or an argument speaks of a browser, a device or the like.
    bool drivesInterface = false;
    /// False if the arguments are known and none of them can hold a query.
    bool mayTakeQuery = true;
    /// The tool is named for querying a database, and nothing says that it only searches.
    bool queriesDatabase = false;

    bool saysReadOnly() const { return anywhere.has(Sense::ReadOnly) && !anywhere.has(Sense::Mutation); }
};

/// A verb with its object, and the category that they imply.
struct Action {
    Category category = Category::Other;
    QString quote;
    Senses verb;
    Senses object;
    /// False if the verb may be a noun here, or says little, so that other evidence comes first.
    bool isCertain = false;
    /// Part of what the opening describes, as in "get or create" and "find a file and delete it".
    bool isJoinedToOpening = false;
};

using Actions = std::vector<Action>;

Action actionAt(const Terms& terms, std::size_t verbIndex, const Context& context);

/// Whether an unknown word is followed by an article, as in "Pulverise the logs", or opens a foreign
/// sentence.
bool opensWithUnknownVerb(const Terms& terms);

/// A phrase without a verb that ends in a word for information, such as "order history", only reads.
std::optional<Action> informationIn(const Terms& terms);

/// Other < Read < Write < Execute < Destructive < Financial.
bool isWorse(Category one, Category other);

/// Returns the first action of the worst category.
std::optional<Action> worstOf(const Actions& actions);

} // namespace toolsluice::risk
