#pragma once

#include "core/detect/sql/lexer.h"
#include "core/detect/sql/statements.h"

namespace toolsluice::detect::sql {

struct Classification {
    /// Never empty.
    std::set<SqlKind> kinds;
    /// Those of the piece, and those that its tokens show.
    Faults faults;
};

/// The kinds of a piece that has tokens. There is no grammar: a verb counts unless its neighbours show that
/// it is a name, and a name before a bracket is a call unless they show that it is not.
Classification classify(const Piece& piece, Database database);

} // namespace toolsluice::detect::sql
