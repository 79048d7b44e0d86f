#include "core/policy/explain/decisions.h"

#include <QRegularExpression>

namespace toolsluice::policy {

std::optional<RuleName> parseRuleName(const QString& name) {
    // Both a file's path and a tool's name can hold ":/", so the pointer is known by its first key.
    static const QRegularExpression pointer(
        R"((?:\A|:)(/(?:(?:tools|all_tools|guardrails|results|flows|sandbox)/.*|(?:hide|default|resources|prompts)))\z)",
        QRegularExpression::DotMatchesEverythingOption);
    if (name.isEmpty() || name.startsWith(u"builtin:")) {
        return std::nullopt;
    }
    const QRegularExpressionMatch match = pointer.match(name);
    const qsizetype start = match.hasMatch() ? match.capturedStart(1) : name.indexOf(u":/") + 1;
    RuleName rule{.file = name.first(start), .pointer = name.sliced(start)};
    if (rule.file.startsWith(u"managed:") || rule.file.startsWith(u"machine:")) {
        rule.layer = rule.file.startsWith(u"managed:") ? LayerKind::Managed : LayerKind::Machine;
        rule.file = rule.file.section(':', 1);
    } else if (start > 0) {
        rule.layer = LayerKind::Shared;
    }
    rule.file.chop(1);
    return rule;
}

bool isRuleOfFlows(const QString& name) {
    return name.endsWith(flowsRule) && parseRuleName(name).value_or(RuleName()).pointer == flowsRule;
}

bool isRuleOfSandbox(const QString& name) {
    return name.endsWith(sandboxHostsRule) &&
           parseRuleName(name).value_or(RuleName()).pointer == sandboxHostsRule;
}

QString describeLayer(const RuleName& rule) {
    if (rule.layer == LayerKind::Own || rule.layer == LayerKind::Shared) {
        return rule.file.isEmpty() ? QString() : "Shared file " + rule.file;
    }
    const QString layer = rule.layer == LayerKind::Managed ? "Your organisation" : "Every server";
    return rule.file.isEmpty() ? layer : layer + ", through " + rule.file;
}

QString describe(const effects::EffectSummary& effect) {
    struct Words {
        const char* verb;
        /// For an effect whose text is not known, or was not kept.
        const char* unnamed;
    };
    constexpr std::array<Words, 8> words{{{"reads", "reads a file"},
                                          {"changes", "changes a file"},
                                          {"runs", "runs a command"},
                                          {"runs the SQL", "runs SQL"},
                                          {"reaches", "reaches a host"},
                                          {"uses the repository", "uses a repository"},
                                          {"changes the branch", "changes a branch"},
                                          {"is addressed to", "is addressed to someone"}}};
    const Words& own = words.at(static_cast<std::size_t>(effect.kind));
    return effect.text.isEmpty() ? QString(own.unnamed) : own.verb + (' ' + effect.text);
}

QString describeIntent(const effects::EffectSummary& effect) {
    constexpr std::array verbs{
        "read",   "change", "run", "run the SQL", "reach", "use the repository", "change the branch",
        "send to"};
    constexpr std::array unnamed{"read a file",  "change a file",    "run a command",   "run SQL",
                                 "reach a host", "use a repository", "change a branch", "send to someone"};
    const auto kind = static_cast<std::size_t>(effect.kind);
    return effect.text.isEmpty() ? QString(unnamed.at(kind)) : verbs.at(kind) + (' ' + effect.text);
}

QStringList describeEffects(const effects::Effects& effects) {
    QStringList lines;
    QSet<QString> doubts;
    QSet<QString> unreadable;
    for (const effects::Effect& effect : effects) {
        if (effect.kind == effects::EffectKind::Command && effect.isUnclear()) {
            unreadable.insert(effect.text);
        }
    }
    for (const effects::Effect& effect : effects) {
        // One unreadable command has an effect of each kind, and its own line says enough.
        const bool repeatsDoubt = effect.text.isEmpty()
                                      ? doubts.contains(effect.unclear)
                                      : effect.isUnclear() && effect.kind != effects::EffectKind::Command &&
                                            unreadable.contains(effect.text);
        if (effect.isPossible || effect.isRedacted || repeatsDoubt) {
            continue;
        }
        QString line = describe({effect.kind, effect.text});
        if (effect.isUnclear()) {
            doubts.insert(effect.unclear);
            line += " (unclear: " + effect.unclear + ')';
        }
        lines << line;
    }
    lines.removeDuplicates();
    return lines;
}

} // namespace toolsluice::policy
