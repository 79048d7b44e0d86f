#include "core/policy/guardrails/named_sets.h"

#include "core/base/text.h"
#include "core/effects/commands/command_entry.h"

#include <QFile>

namespace toolsluice::policy {

namespace {

QStringList entriesOfSet(const QString& name) {
    QFile file(":/sets/" + name + ".txt");
    if (!file.open(QIODevice::ReadOnly | QIODevice::Text)) {
        // An empty set would deny nothing.
        qFatal("The set %s was not built into this program.", qPrintable(name));
    }
    QStringList lines = toQString(file.readAll()).split('\n', Qt::SkipEmptyParts);
    lines.removeIf([](const QString& line) { return line.startsWith('#'); });
    return lines;
}

} // namespace

std::vector<NamedSet> namedSetsFor(GuardrailKind kind) {
    std::vector<NamedSet> sets{{"@secret-files", "Secret files", "a secret file", GuardrailKind::Files,
                                Answer::Deny, [] { return entriesOfSet("secret-files"); }},
                               {"@startup-files", "Start-up files", "a start-up file", GuardrailKind::Writes,
                                Answer::Ask, [] { return entriesOfSet("startup-files"); }},
                               {"@read-only", "Read-only commands", "a read-only command",
                                GuardrailKind::Commands, Answer::Allow, effects::describeReadOnlyCommands},
                               {"@dangerous", "Dangerous commands", "a dangerous command",
                                GuardrailKind::Commands, Answer::Deny, effects::describeDangerousCommands},
                               {"@local", "This computer and its network", "this computer or on its network",
                                GuardrailKind::Hosts, Answer::Deny, [] { return entriesOfSet("local"); }}};
    const auto isOfFiles = [](GuardrailKind each) { return judges(each, effects::EffectKind::Write); };
    std::erase_if(sets, [&](const NamedSet& set) {
        return set.kind != kind && !(isOfFiles(set.kind) && isOfFiles(kind));
    });
    return sets;
}

std::optional<NamedSet> findNamedSet(GuardrailKind kind, const QString& name) {
    for (const NamedSet& set : namedSetsFor(kind)) {
        if (set.name == name) {
            return set;
        }
    }
    return std::nullopt;
}

} // namespace toolsluice::policy
