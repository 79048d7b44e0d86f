#pragma once

#include "core/effects/roles.h"
#include "core/policy/model/guardrail.h"
#include "gui/widgets/theme.h"

#include <QCoreApplication>

namespace toolsluice::gui {

/// What the window calls a guardrail and its parts.
struct GuardrailWords {
    /// "Sites"
    QString title;
    /// "Any other site"
    QString otherwise;
    /// "URLs", after "No tool here takes".
    QString taken;
    /// An entry, as a hint in an empty field.
    QString example;

    Q_DECLARE_TR_FUNCTIONS(GuardrailWords)
};

GuardrailWords wordsFor(policy::GuardrailKind kind);
/// "Deny"
QString labelOf(policy::Answer answer);
Tone toneOf(policy::Answer answer);
/// "A file to read"
QString labelOf(effects::Role role);
/// "Reads"
QString verbOf(effects::EffectKind kind);

} // namespace toolsluice::gui
