#pragma once

#include "core/detect/sql/statements.h"

#include <bitset>

namespace toolsluice::detect::sql {

/// The headings of the files in resources/sql, whose README explains them.
enum class Sense {
    First,
    Anywhere,
    Alone,
    Clause,
    Dynamic,
    Operand,
    Follows,
    Declares,
    Defines,
    Shown,
    Harmless,
    Sequence,
    Bare,
    Pragma,
    Setting,
    /// A longer entry starts with this one.
    Prefix,
};

struct Entry {
    std::set<SqlKind> kinds;
    std::bitset<static_cast<std::size_t>(Sense::Prefix) + 1> senses;

    bool has(Sense sense) const { return senses.test(static_cast<std::size_t>(sense)); }
};

/// The entry of a word in lower case, or of words joined by `+`. An unknown one has no senses.
const Entry& lookUp(const QString& words);

} // namespace toolsluice::detect::sql
