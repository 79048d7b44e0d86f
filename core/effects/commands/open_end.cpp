#include "core/effects/commands/open_end.h"

#include "core/effects/commands/command.h"
#include "core/effects/commands/command_line.h"

#include <algorithm>

namespace toolsluice::effects {

namespace {

bool takesCodeToRun(const Invocation& call) {
    const Form& form = *call.form;
    const bool isProgramNamed = std::ranges::any_of(call.items, [](const Item& item) {
        return item.isOperand() || (item.hasValue && !item.value.text.isEmpty());
    });
    const bool takesCommand = std::ranges::count(form.operands, ValueKind::Command, &OperandSpec::kind) > 0;
    const bool lacksSubcommand = form.parent == nullptr && call.subcommands.empty() &&
                                 !form.subcommands.isEmpty() && call.items.empty();
    return lacksSubcommand || (!isProgramNamed && (form.is(Trait::Interpreter) || form.is(Trait::Shell))) ||
           (takesCommand && call.commands.empty() && !form.is(Trait::Wrapper));
}

} // namespace

bool canChangeWithMoreWords(const Form& form) {
    return !form.is(Trait::ReadOnly) || !form.inspector.isEmpty() || !form.subcommands.isEmpty() ||
           !form.refusedOperands.isEmpty() || !form.onlyOperands.isEmpty() ||
           std::ranges::any_of(form.operands, &OperandSpec::isUnsafe) ||
           std::ranges::any_of(form.flags, &FlagSpec::isUnsafe);
}

OpenEnd openEndOf(const QString& firstWords) {
    const Effects effects = readCommandLine(firstWords);
    const auto first =
        std::ranges::find_if(effects, [](const Effect& each) { return each.command != nullptr; });
    if (first == effects.end() || first->command->call.form == nullptr) {
        return OpenEnd::SameTask;
    }
    const Invocation& call = first->command->call;
    if (takesCodeToRun(call)) {
        return OpenEnd::RunsAnything;
    }
    if (call.form->is(Trait::Wrapper) && call.commands.empty() && !call.form->is(Trait::ReadOnly)) {
        return OpenEnd::Wraps;
    }
    if (call.isReadOnly) {
        return canChangeWithMoreWords(*call.form) ? OpenEnd::MayChange : OpenEnd::OnlyReads;
    }
    const bool namesTarget = std::ranges::any_of(effects, [](const Effect& each) {
        return each.kind != EffectKind::Command && each.kind != EffectKind::Read && !each.isPossible &&
               !each.isUnclear();
    });
    return namesTarget ? OpenEnd::MoreTargets : OpenEnd::SameTask;
}

} // namespace toolsluice::effects
