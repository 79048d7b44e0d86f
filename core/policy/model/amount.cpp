#include "core/policy/model/amount.h"

#include "core/json/json.h"

#include <array>
#include <charconv>
#include <limits>

namespace toolsluice::policy {

namespace {

constexpr std::int64_t million = 1'000'000;
constexpr int decimalPlaces = 6;
constexpr std::int64_t maxUnits = std::numeric_limits<std::int64_t>::max();

enum class Rounding { Down, Up };

/// Converts through the shortest decimal text, so that 0.1 is a tenth and not the binary fraction next to it.
Amount amountOfDouble(double number, Rounding rounding) {
    if (!(number > 0)) {
        return {};
    }
    if (number >= static_cast<double>(maxUnits)) {
        return Amount::fromParts(rounding == Rounding::Up ? maxUnits : maxUnits - 1);
    }
    std::array<char, 400> buffer{};
    const char* end =
        std::to_chars(buffer.data(), buffer.data() + buffer.size(), number, std::chars_format::fixed).ptr;
    const QByteArrayList parts = QByteArray(buffer.data(), end - buffer.data()).split('.');
    const QByteArray fraction = parts.value(1);
    const int carry = rounding == Rounding::Up && fraction.size() > decimalPlaces ? 1 : 0;
    return Amount::fromParts(parts.first().toLongLong(),
                             fraction.leftJustified(decimalPlaces, '0', true).toLongLong() + carry);
}

} // namespace

Amount Amount::fromParts(std::int64_t units, std::int64_t millionths) {
    units = std::max<std::int64_t>(units, 0);
    millionths = std::max<std::int64_t>(millionths, 0);
    const std::int64_t carry = millionths / million;
    const bool overflows = units >= maxUnits - carry;
    Amount amount;
    amount.m_units = overflows ? maxUnits : units + carry;
    amount.m_millionths = overflows ? 0 : millionths % million;
    return amount;
}

Amount Amount::ofCost(const Json& number) {
    if (number.is_number_unsigned()) {
        return fromParts(std::min<std::uint64_t>(number.get<std::uint64_t>(), maxUnits));
    }
    if (number.is_number_integer()) {
        return fromParts(number.get<std::int64_t>());
    }
    return amountOfDouble(number.get<double>(), Rounding::Up);
}

Amount Amount::ofMaximum(double number) {
    return amountOfDouble(number, Rounding::Down);
}

double Amount::toDouble() const {
    return static_cast<double>(m_units) + static_cast<double>(m_millionths) / million;
}

QString Amount::toString() const {
    QString fraction = QString::number(m_millionths).rightJustified(decimalPlaces, '0');
    while (fraction.endsWith('0')) {
        fraction.chop(1);
    }
    return QString::number(m_units) + (fraction.isEmpty() ? QString() : '.' + fraction);
}

Amount Amount::operator+(Amount other) const {
    if (m_units > maxUnits - other.m_units) {
        return fromParts(maxUnits);
    }
    return fromParts(m_units + other.m_units, m_millionths + other.m_millionths);
}

Amount Amount::operator-(Amount other) const {
    if (*this <= other) {
        return {};
    }
    const std::int64_t borrow = m_millionths < other.m_millionths ? 1 : 0;
    return fromParts(m_units - other.m_units - borrow, m_millionths + borrow * million - other.m_millionths);
}

} // namespace toolsluice::policy
