#include "gui/state/logged_call.h"

#include "core/base/text.h"
#include "core/effects/destinations.h"
#include "core/engine/judgement.h"
#include "core/json/json.h"
#include "core/policy/explain/decisions.h"
#include "core/policy/explain/describe.h"
#include "core/policy/format/reader.h"
#include "core/store/log/log_effects.h"
#include "core/store/log/log_learning.h"
#include "core/store/policies/layer_files.h"
#include "core/store/policies/policy_files.h"
#include "core/store/policies/policy_history.h"
#include "gui/state/draft_layers.h"
#include "gui/state/mask_exemption.h"

#include <QDateTime>
#include <QFileInfo>
#include <QRegularExpression>

#include <algorithm>
#include <tuple>

namespace toolsluice::gui {

namespace {

constexpr qsizetype longestArgumentSummary = 200;

bool isAtOrBelow(const QString& pointer, const QString& ancestor) {
    return !ancestor.isEmpty() && (pointer == ancestor || pointer.startsWith(ancestor + '/'));
}

void collectLines(const store::LogRow& row, const Json& value, const QString& pointer, const QString& name,
                  std::vector<ArgumentLine>& lines) {
    if (!value.is_structured() || value.empty()) {
        const auto covers = [&](const QString& redacted) { return isAtOrBelow(pointer, redacted); };
        lines.push_back({visibleText(name), visibleText(toQString(compactJson(value))),
                         isAtOrBelow(pointer, row.failedArgument), std::ranges::any_of(row.redacted, covers),
                         pointer});
        return;
    }
    for (const auto& member : value.items()) {
        const QString key = toQString(member.key());
        const QString step = value.is_array() ? '[' + key + ']' : (pointer.isEmpty() ? key : '.' + key);
        collectLines(row, member.value(), pointer + '/' + pointerSegment(key), name + step, lines);
    }
}

/// Text says more than an id, and that more than an option such as a time-out.
int summaryRank(const ArgumentLine& line) {
    static const QRegularExpression option("time_?out|_ms$|limit|offset|page|cursor|encoding",
                                           QRegularExpression::CaseInsensitiveOption);
    if (line.isFailed) {
        return 0;
    }
    if (line.name.contains(option)) {
        return 4;
    }
    if (line.name == "id" || line.name.endsWith("_id") || line.name.endsWith("Id")) {
        return 3;
    }
    return line.value.startsWith('"') ? 1 : 2;
}

/// The row of a flow names a host alike whether the call reaches it or its text only links to it.
bool isOnlyLink(const store::LogRow& row, const effects::ToolRoles& roles) {
    if (!policy::isRuleOfFlows(row.rule) || !row.effect || row.effect->kind != effects::EffectKind::Host) {
        return false;
    }
    const policy::CallLine call = store::callLineOf(row);
    const effects::Effects all = policy::effectsOf(call, roles);
    const effects::Destinations named =
        effects::readDestinations(**call.arguments, all, roles, effects::TextUse::Send);
    const auto found = std::ranges::find(named, row.effect->text, &effects::Destination::text);
    // The log may have cut the argument before the host.
    return found != named.end()
               ? found->kind == effects::DestinationKind::Link
               : !row.failedArgument.isEmpty() &&
                     std::ranges::count(all, row.failedArgument, &effects::Effect::argument) == 0;
}

QString builtInReason(const QString& rule) {
    namespace builtin = engine::builtin;
    const QHash<QString, QString> reasons{
        {builtin::revokedGrant, CallReason::tr("This client's access was revoked.")},
        {builtin::noPolicy, CallReason::tr("The server has no policy that can be read.")},
        {builtin::storeFailure, CallReason::tr("Toolsluice could not read its settings or write its log.")},
        {builtin::refusedMessage, CallReason::tr("The message was not a valid request.")},
        {builtin::blockAll, CallReason::tr("“Block all calls” was on.")},
        {builtin::ownFiles, CallReason::tr("It names a policy, a client's config or Toolsluice's own folder, "
                                           "or could switch protection off.")},
        {builtin::maskedValue, CallReason::tr("It holds a “[masked:…]” mark from an earlier result, and "
                                              "could have written that over the real value.")},
        {builtin::unreadableResult,
         CallReason::tr("The result could not be read, so it could not be checked for secrets.")},
        {builtin::changedTool,
         CallReason::tr("The tool has changed, and is withheld until you accept that.")},
        {builtin::observedRisk, CallReason::tr("Destructive and Financial tools ask even while observed.")}};
    return reasons.value(rule, CallReason::tr("The gateway itself decided this, not a rule of the policy."));
}

/// Only today's file can be read, and it tells what the rule was only if it is older than the call.
CallReason reasonInOtherLayer(const store::Home& home, const store::LogRow& row,
                              const policy::RuleName& rule) {
    const policy::CompiledPolicy own =
        store::loadCompiledPolicy(row.policyPath).value_or(policy::CompiledPolicy());
    const policy::Layers layers = store::layersAround(home, row.policyPath, own).value_or(policy::Layers());
    // The organisation can have two files, whose rules are named alike.
    const auto layer = std::ranges::find_if(layers.all(), [&](const policy::Layer& each) {
        return each.prefix + rule.pointer == row.rule &&
               policy::describePointer(each.policy.policy(), rule.pointer);
    });
    const bool isAsItWas =
        layer != layers.all().end() && QFileInfo(layer->path).lastModified() <= localTime(row.time);
    const std::optional<policy::GuardrailAddress> guardrail = policy::guardrailAddressOf(rule.pointer);
    CallReason reason{.hasRuleChanged = !isAsItWas, .layer = policy::describeLayer(rule)};
    if (isAsItWas) {
        reason.sentence = policy::describePointer(layer->policy.policy(), rule.pointer).value_or(QString());
    } else {
        reason.sentence = guardrail
                              ? CallReason::tr("The guardrail “%1”").arg(policy::nameOf(guardrail->kind))
                              : CallReason::tr("The rule at %1").arg(rule.pointer);
    }
    if (isAsItWas) {
        reason.pointer = row.rule;
    } else if (guardrail) {
        const bool isOfMachine = rule.layer == policy::LayerKind::Machine && rule.file.isEmpty();
        reason.pointer = (isOfMachine ? "machine:" : "") + policy::pointerToGuardrail({guardrail->kind});
    }
    return reason;
}

CallReason reasonOfRule(store::Database& database, const store::LogRow& row) {
    if (isNote(row)) {
        return {row.message};
    }
    const bool isByPolicy = !row.policyPath.isEmpty();
    const QString toolPointer = isByPolicy && !row.tool.isEmpty() ? policy::pointerToChecks(row.tool) : "";
    if (!row.isBlocked() && row.rule.isEmpty()) {
        return {row.outcome == store::Outcome::Withheld
                    ? CallReason::tr("The policy let the call itself run.")
                    : CallReason::tr("Nothing in the policy stopped this call."),
                toolPointer};
    }
    const std::optional<policy::RuleName> rule = policy::parseRuleName(row.rule);
    if (!isByPolicy || !rule) {
        return {builtInReason(row.rule)};
    }
    if (rule->layer != policy::LayerKind::Own) {
        return reasonInOtherLayer(database.home(), row, *rule);
    }
    const auto text = store::policyVersionText(database, row.policyPath, row.policyVersion);
    const auto used = policy::readPolicy(text.value_or(QByteArray()));
    const auto sentence = used ? policy::describePointer(used->policy, row.rule) : std::nullopt;
    if (!sentence) {
        return {
            CallReason::tr("The rule at %1, in a version of the policy that cannot be read.").arg(row.rule),
            toolPointer};
    }
    const auto current = store::loadPolicy(row.policyPath);
    const bool hasChanged = current && policy::describePointer(*current, row.rule) != sentence;
    // "/hide" and "/default" are changed on the tool's own row.
    const bool isAboutTool =
        (hasChanged && !policy::isRuleOfSandbox(row.rule)) || row.rule == "/hide" || row.rule == "/default";
    if (const auto guardrail = policy::guardrailAddressOf(row.rule); guardrail && hasChanged) {
        return {*sentence, policy::pointerToGuardrail({guardrail->kind}), true};
    }
    return {*sentence, isAboutTool ? toolPointer : row.rule, hasChanged};
}

} // namespace

std::vector<ArgumentLine> argumentLines(const store::LogRow& row) {
    std::vector<ArgumentLine> lines;
    const Json arguments = parseJson(row.arguments).value_or(Json(toQString(row.arguments)));
    if (!arguments.empty()) {
        collectLines(row, arguments, {}, {}, lines);
    }
    if (!row.failedArgument.isEmpty() && row.redacted.isEmpty() &&
        std::ranges::none_of(lines, &ArgumentLine::isFailed)) {
        const QString name = keyOfSegment(row.failedArgument.mid(1).replace('/', '.'));
        lines.push_back({.name = visibleText(name), .isFailed = true});
    }
    return lines;
}

QString callSummary(const store::LogRow& row, const effects::ToolRoles& roles) {
    if (row.effect && isOnlyLink(row, roles)) {
        return shortened(visibleText(CallReason::tr("links to %1").arg(row.effect->text)),
                         longestArgumentSummary);
    }
    if (row.effect && row.effect->kind == effects::EffectKind::Command && !row.effect->text.isEmpty()) {
        return shortened(visibleText(store::effectsLineOf(row, roles, withTilde).text),
                         longestArgumentSummary);
    }
    // A narrow column cuts out the middle of a line, which would leave another file's name at its end.
    if (row.effect && !row.effect->text.isEmpty()) {
        return shortened(visibleText(policy::describe({row.effect->kind, withTilde(row.effect->text)})),
                         longestArgumentSummary);
    }
    const store::EffectsLine effects = store::effectsLineOf(row, roles, withTilde);
    std::vector<ArgumentLine> lines = argumentLines(row);
    std::erase_if(lines, [&](const ArgumentLine& line) {
        return line.value.isEmpty() || std::ranges::any_of(effects.arguments, [&](const QString& argument) {
                   return isAtOrBelow(line.pointer, argument);
               });
    });
    std::ranges::stable_sort(lines, {}, summaryRank);
    QStringList parts = effects.text.isEmpty() ? QStringList() : QStringList{visibleText(effects.text)};
    for (const ArgumentLine& line : lines) {
        const bool isQuoted = line.value.size() > 2 && line.value.startsWith('"');
        parts.append(line.name + ": " + (isQuoted ? line.value.mid(1).chopped(1) : line.value));
    }
    return shortened(parts.join(" · "), longestArgumentSummary);
}

bool isNote(const store::LogRow& row) {
    return row.method.startsWith("toolsluice/") && !row.isBlocked();
}

bool CallGroup::isRepeatOf(const store::LogRow& row) const {
    const auto identity = [](const store::LogRow& call) {
        return std::tie(call.verdict, call.tool, call.arguments, call.server, call.grant, call.method,
                        call.rule, call.effect, call.approval, call.unenforcedVerdict);
    };
    // A repeat must not hide that an earlier result was masked or withheld.
    const auto screening = [](const store::LogRow& call) {
        return std::pair(call.outcome == store::Outcome::Withheld, maskedKindsOf(call));
    };
    // Each waiting call gets an answer of its own.
    return !row.isWaiting() && (!isNote(row) || row.message == latest.message) &&
           identity(latest) == identity(row) && screening(latest) == screening(row);
}

void CallGroup::absorbOlder(const CallGroup& older) {
    firstId = older.firstId;
    firstTime = older.firstTime;
    count += older.count;
}

std::vector<CallGroup> foldRepeats(std::vector<store::LogRow> rows) {
    std::vector<CallGroup> groups;
    store::LoggedRoles roles;
    for (store::LogRow& row : rows) {
        CallGroup group{.firstId = row.id, .firstTime = row.time};
        if (!groups.empty() && groups.back().isRepeatOf(row)) {
            groups.back().absorbOlder(group);
            continue;
        }
        group.summary = isNote(row) ? visibleText(row.message) : callSummary(row, roles.of(row));
        group.latest = std::move(row);
        groups.push_back(std::move(group));
    }
    return groups;
}

void addReasons(store::Database& database, std::vector<CallGroup>& groups) {
    std::map<std::tuple<QString, int, QString, bool>, QString> known;
    for (CallGroup& group : groups) {
        const store::LogRow& row = group.latest;
        if (!row.isBlocked()) {
            continue;
        }
        const auto [reason, isNew] =
            known.try_emplace({row.policyPath, row.policyVersion, row.rule, row.effect.has_value()});
        if (isNew) {
            reason->second =
                visibleText(shortened(CallReason::read(database, row).sentence, longestArgumentSummary));
        }
        group.reason = reason->second;
    }
}

CallReason CallReason::read(store::Database& database, const store::LogRow& row) {
    CallReason reason = reasonOfRule(database, row);
    if (policy::isRuleOfFlows(row.rule)) {
        reason.isAboutLink = isOnlyLink(row, store::LoggedRoles().of(row));
        reason.sentence = row.effect ? tr("The destination was not trusted, and the agent had read content "
                                          "that others could have written.")
                                     : tr("The call could destroy data, move money or change access, and the "
                                          "agent had read content that others could have written.");
    }
    return reason;
}

} // namespace toolsluice::gui
