#pragma once

#include "core/risk/badge.h"
#include "core/risk/poison.h"

namespace toolsluice::risk {

/// Equal for definitions that differ only in the order of keys, of `required` or of `enum`, in how a number
/// is written, or in `_meta` and `icons`, which the agent does not read.
QByteArray fingerprintOf(const Tool& tool);

/// One value that differs between two definitions. All of it is safe to show as plain text.
struct Difference {
    /// Such as "inputSchema.properties.path.type".
    QString place;
    /// Nothing where the definition has no such value.
    std::optional<QString> before;
    std::optional<QString> after;

    bool operator==(const Difference&) const = default;
};

/// Empty exactly when the fingerprints are equal. The description comes first.
std::vector<Difference> differencesBetween(const Tool& before, const Tool& after);

/// How a definition compares with those that were accepted for its tool.
struct ChangeAssessment {
    /// The most severe of the accepted definitions' badges.
    Category accepted = Category::Other;
    Category changed = Category::Other;
    /// Those that no accepted definition has.
    std::vector<PoisonWarning> newWarnings;

    bool operator==(const ChangeAssessment&) const = default;
};

/// `accepted` must not be empty. Safe on any thread.
ChangeAssessment assessChange(const std::vector<Tool>& accepted, const Tool& changed);

/// What the user has decided about a tool and its server.
struct ChangeTolerance {
    /// A change up to the severity of this badge is not withheld. A badge below the accepted one has no
    /// effect.
    std::optional<Category> chosenBadge;
    bool withholdsOnAnyChange = false;
};

/// A clause such as "its severity rose from Low (Read) to High (Execute)"; nothing for a routine change.
/// It never quotes the definition, because the agent reads it.
std::optional<QString> reasonToWithhold(const ChangeAssessment& change, const ChangeTolerance& tolerance);

} // namespace toolsluice::risk
