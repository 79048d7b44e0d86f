#pragma once

#include "core/effects/environment.h"
#include "core/policy/model/guardrail.h"

// The entries of guardrails that stand for one effect. Each has been checked to be valid and to match it.
namespace toolsluice::policy {

/// Whether an entry may be made from it: it is certain, and was read in full.
bool isLearnable(const effects::Effect& effect);

/// Whether that list of that guardrail would match the effect, if it held only `entry`.
bool entryMatches(GuardrailKind kind, Answer list, const QString& entry, const effects::Effect& effect,
                  const effects::Environment& environment);

/// The guardrail that is made for such effects: `writes`, and not `files`, for a write.
GuardrailKind guardrailFor(effects::EffectKind kind);

/// The entry for exactly this path, from "${project}" or "~" if it is below one of them.
QString portableEntry(const QString& path, const effects::Environment& environment);

/// Whether the disk, or failing that the name, says that it is a file and no folder.
bool isPlainFile(const QString& path, const effects::Environment& environment);
/// Whether it is the home folder or one above it.
bool holdsHome(const QString& path, const effects::Environment& environment);
/// A file stands for its folder, unless that is as wide as /etc, ~/.config, a home or the project.
QString placeOf(const QString& path, const effects::Environment& environment);

/// The `allow` entry for an effect that is no file, and for its like. The error says why there is none.
Result<QString> entryAllowing(const effects::Effect& effect);

/// One way to stop a call.
struct Restriction {
    GuardrailKind kind = GuardrailKind::Files;
    QString entry;
    /// "Any file named .env". It quotes untrusted text.
    QString words;

    bool operator==(const Restriction&) const = default;
};

/// The `deny` or `ask` entries that would stop a call with these effects, with the one that a person most
/// likely means first. `decided` is the effect that a guardrail asked about, if one did.
std::vector<Restriction> restrictionsFor(const effects::Effects& effects,
                                         const std::optional<effects::EffectSummary>& decided,
                                         const effects::Environment& environment);

} // namespace toolsluice::policy
