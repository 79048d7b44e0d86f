#pragma once

#include "core/json/json_fwd.h"
#include "core/policy/operators/truth.h"

#include <compare>

// Comparing JSON values as the policy language does.
namespace toolsluice::policy {

/// Exact, also between a 64-bit integer and a double.
std::partial_ordering compareNumbers(const Json& left, const Json& right);

/// An integer if `number` is a whole one that fits, so that it is written as 10 and not 10.0.
Json plainNumber(double number);

/// The shortest JSON text of a number, laid out as JavaScript does: 5, 0.25, 1e+21.
QString numberText(const Json& number);

/// "a string", "an array"
QString typeName(const Json& value);

Outcome judgeEqual(const Json& argument, const Json& operand);
Outcome judgeIn(const Json& argument, const Json& list);
Outcome judgeContains(const Json& argument, const Json& operand);

} // namespace toolsluice::policy
