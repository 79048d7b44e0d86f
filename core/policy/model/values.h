#pragma once

#include "core/json/json_fwd.h"

#include <QString>

#include <compare>

// Comparing JSON values as the policy language does.
namespace toolsluice::policy {

/// Exact, also between a 64-bit integer and a double.
std::partial_ordering compareNumbers(const Json& left, const Json& right);

/// An integer if `number` is a whole one that fits, so that it is written as 10 and not 10.0.
Json plainNumber(double number);

/// The shortest JSON text of a number, laid out as JavaScript does: 5, 0.25, 1e+21.
QString numberText(const Json& number);

/// Names the type for a message, as in "a string" or "an array".
QString typeName(const Json& value);

/// Integers and doubles count as one type.
bool haveSameType(const Json& left, const Json& right);

/// Deep equality, in which a number or a boolean also equals its own text.
bool countsAsEqual(const Json& left, const Json& right);

/// Adds `item` to a JSON list that lacks it.
void addOnce(Json& list, const Json& item);

} // namespace toolsluice::policy
