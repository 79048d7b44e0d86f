#pragma once

#include "core/json/json_fwd.h"

#include <QString>

#include <compare>
#include <cstdint>

namespace toolsluice::policy {

/// A quantity of zero or more, exact to a millionth. Past about 9.2e18 it sticks at a value that exceeds
/// every maximum.
class Amount {
public:
    Amount() = default;

    /// `millionths` may be over a million, so a database can keep the parts in two columns and sum each.
    static Amount fromParts(std::int64_t units, std::int64_t millionths = 0);
    /// Rounded up. `number` is a JSON number.
    static Amount ofCost(const Json& number);
    /// Rounded down.
    static Amount ofMaximum(double number);

    std::int64_t units() const { return m_units; }
    /// From 0 to 999,999.
    std::int64_t millionths() const { return m_millionths; }

    double toDouble() const;
    /// Such as "12" or "0.25".
    QString toString() const;

    Amount operator+(Amount other) const;
    /// Stops at zero.
    Amount operator-(Amount other) const;
    // NOLINTNEXTLINE(modernize-use-nullptr): it mistakes the 0 in the generated comparison for a pointer.
    std::strong_ordering operator<=>(const Amount&) const = default;

private:
    std::int64_t m_units = 0;
    std::int64_t m_millionths = 0;
};

} // namespace toolsluice::policy
