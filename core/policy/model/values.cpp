#include "core/policy/model/values.h"

#include "core/base/text.h"
#include "core/json/json.h"

#include <QLocale>

#include <algorithm>
#include <cmath>
#include <utility>

namespace toolsluice::policy {

namespace {

constexpr double twoToThe63 = 0x1p63;
constexpr double twoToThe64 = 0x1p64;

template <typename Visitor>
std::partial_ordering visitInteger(const Json& number, Visitor visitor) {
    return number.is_number_unsigned() ? visitor(number.get<std::uint64_t>())
                                       : visitor(number.get<std::int64_t>());
}

std::partial_ordering compareIntegers(const Json& left, const Json& right) {
    return visitInteger(left, [&](auto first) {
        return visitInteger(right, [&](auto second) {
            if (std::cmp_equal(first, second)) {
                return std::partial_ordering::equivalent;
            }
            return std::cmp_less(first, second) ? std::partial_ordering::less
                                                : std::partial_ordering::greater;
        });
    });
}

bool deeplyEqual(const Json& left, const Json& right);

bool haveSameMembers(const Json& left, const Json& right) {
    const auto isInRight = [&](const auto& member) {
        const Json* other = findMember(right, member.first);
        return other && deeplyEqual(member.second, *other);
    };
    return left.size() == right.size() &&
           std::ranges::all_of(left.get_ref<const Json::object_t&>(), isInRight);
}

bool deeplyEqual(const Json& left, const Json& right) {
    if (!haveSameType(left, right)) {
        return false;
    }
    if (left.is_number()) {
        return std::is_eq(compareNumbers(left, right));
    }
    if (left.is_array()) {
        return std::equal(left.begin(), left.end(), right.begin(), right.end(), deeplyEqual);
    }
    return left.is_object() ? haveSameMembers(left, right) : left == right;
}

bool isTextOf(const Json& text, const Json& scalar) {
    if (!text.is_string() || !(scalar.is_number() || scalar.is_boolean())) {
        return false;
    }
    const std::string written = scalar.is_number() ? numberText(scalar).toStdString() : scalar.dump();
    return text.get_ref<const std::string&>() == written;
}

} // namespace

std::partial_ordering compareNumbers(const Json& left, const Json& right) {
    // Rounding to a double can make a tie, but never reverses an order.
    const auto roughly = left.get<double>() <=> right.get<double>();
    if (!std::is_eq(roughly) || (left.is_number_float() && right.is_number_float())) {
        return roughly;
    }
    const auto exactly = [](const Json& number) {
        return number.is_number_float() ? plainNumber(number.get<double>()) : number;
    };
    const Json first = exactly(left);
    const Json second = exactly(right);
    if (first.is_number_float() || second.is_number_float()) {
        // Only 2^64 ties with an integer without being one.
        return first.is_number_float() ? std::partial_ordering::greater : std::partial_ordering::less;
    }
    return compareIntegers(first, second);
}

Json plainNumber(double number) {
    if (number != std::trunc(number) || number < -twoToThe63 || number >= twoToThe64) {
        return number;
    }
    return number < 0 ? Json(static_cast<std::int64_t>(number)) : Json(static_cast<std::uint64_t>(number));
}

QString numberText(const Json& number) {
    if (!number.is_number_float()) {
        return toQString(number.dump());
    }
    const double value = number.get<double>();
    if (value == 0) {
        return "0";
    }
    const bool isFixed = std::abs(value) >= 1e-6 && std::abs(value) < 1e21;
    return QString::number(value, isFixed ? 'f' : 'e', QLocale::FloatingPointShortest).replace("e-0", "e-");
}

QString typeName(const Json& value) {
    if (value.is_null()) {
        return "null";
    }
    return QString(value.is_structured() ? "an " : "a ") + value.type_name();
}

bool haveSameType(const Json& left, const Json& right) {
    return left.type() == right.type() || (left.is_number() && right.is_number());
}

bool countsAsEqual(const Json& left, const Json& right) {
    return deeplyEqual(left, right) || isTextOf(left, right) || isTextOf(right, left);
}

void addOnce(Json& list, const Json& item) {
    if (std::find(list.begin(), list.end(), item) == list.end()) {
        list.push_back(item);
    }
}

} // namespace toolsluice::policy
