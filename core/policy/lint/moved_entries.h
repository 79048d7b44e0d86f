#pragma once

#include "core/policy/model/guardrail.h"
#include "core/policy/operators/shapes.h"

namespace toolsluice::policy {

struct MovedEntries {
    /// Empty unless every text of the operand has an entry.
    QStringList entries;
    /// They stop all that the texts were meant to: in `allow`, by admitting no more than those.
    bool sayAll = false;
};

/// The entries of that list that say what `shapes` do. Where files are not on this disk, only entries that
/// match at any depth are of use.
MovedEntries entriesForShapes(const Shapes& shapes, GuardrailKind kind, Answer list, bool areFilesElsewhere);

} // namespace toolsluice::policy
