#pragma once

#include "core/json/json.h"
#include "core/policy/eval/evaluate.h"
#include "core/policy/operators/shapes.h"

// What the rest of the program knows about an operator. Each is defined in one file of this folder and has
// one row in table.h.
namespace toolsluice::policy {

/// Unknown is for a value that was redacted, and so could give any of the other three.
enum class Truth { False, Unclear, True, Unknown };

/// The result of a condition for one value.
struct Outcome {
    Truth truth = Truth::False;
    /// If unclear, this says what to change. It follows the argument's name: "must be a number".
    QString advice;
};

inline Outcome clearly(bool holds) {
    return {holds ? Truth::True : Truth::False, {}};
}

inline Outcome unclear(QString advice) {
    return {Truth::Unclear, std::move(advice)};
}

/// The arguments that an operator applies to. Only Any and Presence are given null, for which the others
/// are false. Number, Text and FreeText are unclear for a value of another type.
enum class ArgumentKind {
    Any,
    Number,
    TextOrArray,
    Text,
    /// The builder does not offer it for an argument whose schema lists its values.
    FreeText,
    /// The operator only asks whether there is a value, so it also decides for a redacted one.
    Presence,
};

enum class OperandKind { Flag, Value, Values, Number, Text, Texts };

/// What a condition's "value" holds.
struct OperandSpec {
    OperandKind kind = OperandKind::Value;
    /// The builder shows this in an empty field.
    QString placeholder;
    /// For Texts, errors call the items this.
    QString itemsName;
    /// The builder adds a button that picks a folder.
    bool holdsFolders = false;

    bool isList() const { return kind == OperandKind::Values || kind == OperandKind::Texts; }
    bool operator==(const OperandSpec&) const = default;
};

/// The words between an argument's name and the operand.
struct Phrase {
    /// Such as "is at most".
    QString statement;
    /// Such as "must be at most".
    QString demand;
};

/// Whether the operand names the values for which a condition is true, or those for which it is false.
enum class Listing { None, Matches, MatchingCommands, Exceptions };

/// The values that lint tries when it looks for conditions that are never true together.
struct Samples {
    std::vector<Json> values;
    /// If set, the condition is true of no other value. Otherwise these lie where its result changes.
    bool isComplete = false;
};

/// When a condition counts as met: a requirement needs it true, and the other rules fire on doubt too.
enum class Met { IfTrue, UnlessFalse };

using ValueTest = std::function<Outcome(const Json& value, const effects::Environment& environment)>;

/// Everything that is particular to one operator. The functions after `compile` are optional.
struct OperatorSpec {
    /// The operator is written like this in a policy.
    QString name;
    /// An extension makes a policy's version "1+ext", and has no portable form.
    bool isExtension = true;
    ArgumentKind argument = ArgumentKind::Any;
    OperandSpec operand;
    Phrase phrase;
    /// For a Flag operand, this replaces `phrase` when the flag is false.
    Phrase negatedPhrase;
    QString listSeparator = ", ";
    /// The builder lists operators in rising order of this.
    int menuPosition = 100;
    Listing listing = Listing::None;
    /// For a Flag operand: a rule that stops what the flag names looks for it in the keys under `**` too.
    bool searchesKeys = false;

    /// Prepares the test, or says what is wrong with the operand. Its JSON type has been checked already.
    Result<ValueTest> (&compile)(const Condition& condition);

    /// Comparing: whether `wide` is met wherever `narrow` is. Both have this function, and valid operands.
    bool (*implies)(const Condition& narrow, const Condition& wide, Met met) = nullptr;

    /// Lint: returns nothing if no finite set of values would do.
    std::optional<Samples> (*samples)(const Json& operand) = nullptr;
    /// Lint: warns if the condition, used as a requirement, passes more than it seems to.
    std::optional<QString> (*whyTooLoose)(const Json& operand) = nullptr;
    /// Lint: warns if the operand, or an item of it, is valid but matches nothing that was meant.
    std::optional<QString> (*whyNeverMatches)(const Json& operand) = nullptr;
    /// Lint: the texts that the operand names, from which a guardrail's entries are made.
    std::optional<Shapes> (*shapes)(const Json& operand) = nullptr;
    /// Lint: set if the operator reads its argument as one kind of text, and is unclear for any other.
    std::optional<effects::Role> presumedRole;

    /// Learning: returns the narrowest operand that is true of all `values` and of similar ones.
    std::optional<SharedJson> (*cover)(const Json& values) = nullptr;
    /// Learning: turns a condition that covers `values` into one that suits a rule that stops them.
    Condition (*asDenial)(const Condition& covering, const Json& values) = nullptr;
    /// Learning: changes the condition so that it is also true of `value`.
    std::optional<Condition> (*widen)(const Condition& condition, const Json& value) = nullptr;
    /// Learning: changes the condition so that it is no longer true of `value`.
    std::optional<Condition> (*narrow)(const Condition& condition, const Json& value) = nullptr;
    /// Learning: whether the condition refuses nothing but a call with these `values`, and so can be dropped.
    bool (*refusesOnly)(const Json& operand, const Json& values) = nullptr;
};

const OperatorSpec& specOf(Operator op);

/// The condition's phrase, which is the negated one for a flag that is false.
const Phrase& phraseOf(const Condition& condition);
std::optional<Samples> samplesOf(const Condition& condition);
/// Whether `wide` is certainly met for every call for which `narrow` is.
bool implies(const Condition& narrow, const Condition& wide, Met met);

/// A condition's operator, with its operand checked and prepared.
class Predicate {
public:
    /// The error says why a policy cannot hold this operand.
    static Result<Predicate> compile(const Condition& condition);

    /// `value` is null if there is nothing at the path.
    Outcome test(const Json* value, const effects::Environment& environment) const;

private:
    Predicate(ArgumentKind argument, ValueTest test) : m_argument(argument), m_test(std::move(test)) {}

    ArgumentKind m_argument;
    ValueTest m_test;
};

// The rest is shared by the operators' own files.

/// Whether `list` holds `value`. It is unclear if no item has the value's type.
Truth membership(const Json& value, const Json& list);

/// The items of a Texts operand in the form that is compared, or the first error of `normalise`.
Result<QStringList> normalisedItems(const Json& operand, Result<QString> (*normalise)(const QString&));

/// One item for each of `values`, without repeats. Returns nothing if some value has no item.
std::optional<QStringList> itemsCovering(const Json& values,
                                         std::optional<QString> (*itemFor)(const QString&));

/// Whether `whole` holds each item of the list `part`, with the same type.
bool holdsEachItem(const Json& whole, const Json& part);

/// An `implies` for an operator that is true of whatever one of its items matches.
bool hasOnlyItemsOf(const Condition& narrow, const Condition& wide, Met met);

/// A `widen` for a list operand: it adds the item that the operator's `cover` gives.
std::optional<Condition> widenList(const Condition& condition, const Json& value);

} // namespace toolsluice::policy
