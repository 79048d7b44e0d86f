#pragma once

#include "core/policy/operators/operator.h"
#include "core/tool/argument_schema.h"

namespace toolsluice::gui {

/// One entry of the operator list. An operator that takes true or false has an entry for each.
struct Comparison {
    policy::Operator op = policy::Operator::Eq;
    bool flag = true;

    QString words() const;
    bool operator==(const Comparison&) const = default;
};

Comparison comparisonOf(const policy::Condition& condition);

/// What the schema says of `path`, or an argument of unknown type.
Argument argumentAt(const ArgumentSchema& schema, const policy::ArgumentPath& path);

/// The comparisons that can hold for an argument of this type.
std::vector<Comparison> comparisonsFor(const Argument& argument);

/// A condition on `argument` whose value is yet to be filled in.
policy::Condition startCondition(const Argument& argument, Comparison comparison);
/// The condition that a new rule starts with.
policy::Condition startCondition(const ArgumentSchema& schema);

/// The values to pick from: an enum's, or true and false.
std::vector<SharedJson> choicesFor(const Argument& argument);

} // namespace toolsluice::gui
