#include "core/effects/built_in_tools.h"
#include "core/effects/call_reader.h"
#include "core/engine/hook_files.h"
#include "core/engine/stages/stage.h"
#include "core/json/json.h"
#include "core/store/policies/policy_watch.h"

// The denials that no policy, approval or observe mode lifts.

namespace toolsluice::engine {

namespace {

/// Other servers' policies may extend new files at any time. They are looked at again only for a call that
/// has effects, since that costs a stat() for each.
const OwnFiles& ownFilesFor(Case& current, bool hasEffects) {
    EngineState& state = current.state;
    const auto& config = current.snapshot.config;
    const bool isNewConfig = std::exchange(state.configOfOwnFiles, config) != config;
    const auto isGuarded = [&](const QString& path) { return state.layersOfOwnFiles.contains(path); };
    if (isNewConfig || hasEffects || !std::ranges::all_of(current.snapshot.layerPaths, isGuarded)) {
        const QStringList policies = store::policiesInUse(*config).keys() << current.snapshot.policyPath;
        const QStringList layers =
            store::layerPathsAround(state.storage.home(), policies, state.storage.policyReader());
        if (std::exchange(state.layersOfOwnFiles, layers) != layers || isNewConfig) {
            const std::optional<QString>& chosen = state.access.policyPath;
            state.ownFiles.emplace(state.storage.home(), *config,
                                   chosen ? layers + QStringList{*chosen} : layers,
                                   state.access.environment.bases);
        }
    }
    return *state.ownFiles;
}

policy::Decision denialOfOwnEffect(const effects::Effect& effect, const QString& message) {
    policy::Decision denial = denialBy(builtin::ownFiles, message + " Ask the user to do this themselves.");
    denial.argument = effect.argument;
    denial.effect = {effect.kind, effect.text};
    return denial;
}

/// Links are followed anew for each call that may change a file, since the last one may have made them.
std::optional<HookThreat> findHookThreat(const Case& current, const effects::Effects& effects) {
    if (!HookFiles::mayBeChangedBy(effects)) {
        return std::nullopt;
    }
    const Access& access = current.state.access;
    QStringList projects = access.environment.bases + QStringList{access.environment.project};
    projects.removeAll(QString());
    projects.removeDuplicates();
    return HookFiles(*current.snapshot.config, access.server, projects).findAmong(effects);
}

struct CarriedMark {
    QString kind;
    /// A JSON Pointer.
    QString argument;
};

/// The first mark, in a key or a value, whose kind `counts`.
std::optional<CarriedMark> findMark(const Json& value, const std::function<bool(const QString&)>& counts) {
    constexpr qsizetype maxKeyLength = 128;
    const auto findIn = [&](const std::string& text) {
        const QStringList kinds = detect::kindsOfMarksIn(text);
        const auto kind = std::ranges::find_if(kinds, counts);
        return kind == kinds.end() ? std::nullopt : std::optional(CarriedMark{*kind});
    };
    if (!value.is_structured()) {
        return value.is_string() ? findIn(value.get_ref<const std::string&>()) : std::nullopt;
    }
    for (const auto& member : value.items()) {
        if (std::optional<CarriedMark> mark = findIn(member.key())) {
            return mark;
        }
        if (std::optional<CarriedMark> mark = findMark(member.value(), counts)) {
            mark->argument.prepend('/' + pointerSegment(toQString(member.key()).left(maxKeyLength)));
            return mark;
        }
    }
    return std::nullopt;
}

} // namespace

std::optional<policy::Decision> denialOfAllCalls(const store::Config& config) {
    if (!config.settings.blocksAll) {
        return std::nullopt;
    }
    return denialBy(
        builtin::blockAll,
        "The user has blocked all calls in Toolsluice. Stop, and ask the user before you try again.");
}

Result<Next> guardBlockAll(Case& current) {
    const std::optional<policy::Decision> denial = denialOfAllCalls(*current.snapshot.config);
    return denial ? stopWith(current, *denial) : Next::Continue;
}

Result<Next> guardOwnFiles(Case& current) {
    const Call& call = current.call;
    // A role that the policy assigns may add to what the guard sees, and hides nothing from it.
    const bool hasRoles = !current.snapshot.layers->own().rolesOf(call.tool).empty();
    const effects::Effects byName =
        hasRoles ? effects::readEffects(call.tool, &*call.arguments, {}, current.state.access.environment)
                 : effects::Effects();
    const OwnFiles& ownFiles = ownFilesFor(current, !current.effects.empty() || !byName.empty());
    policy::Decision denial = denialBy(
        builtin::ownFiles, "An argument is a path to a policy, a client's config or Toolsluice's own "
                           "folder, which no call may touch. Ask the user to do this themselves.");
    const effects::BuiltInTool* known = effects::findBuiltInTool(call.tool, current.state.access.environment);
    if (const std::optional<QString> argument =
            ownFiles.findIn(*call.arguments, known != nullptr ? known->roles : effects::ToolRoles())) {
        denial.argument = *argument;
        return stopWith(current, denial);
    }
    for (const effects::Effects* effects : {&std::as_const(current.effects), &byName}) {
        if (const effects::Effect* effect = ownFiles.findAmong(*effects)) {
            const char* message = effect->command ? "This command could loosen the user's "
                                                    "protection or go around it. No call may run it."
                                                  : "This call would touch a policy, a client's config or "
                                                    "Toolsluice's own folder, or move or "
                                                    "delete a folder that holds one. No call may.";
            return stopWith(current, denialOfOwnEffect(*effect, message));
        }
        if (const std::optional<HookThreat> threat = findHookThreat(current, *effects)) {
            const QString message =
                "This call could change a file, or a folder that holds one, that can switch off the hook "
                "through "
                "which Toolsluice checks the tools of %1. No call may change it.";
            return stopWith(current, denialOfOwnEffect(*threat->effect, message.arg(threat->client->name)));
        }
    }
    return Next::Continue;
}

Result<Next> guardMaskedValues(Case& current) {
    const Json& arguments = *current.call.arguments;
    if (current.call.kind != CallKind::Tool || !findMark(arguments, [](const QString&) { return true; })) {
        return Next::Continue;
    }
    EngineState& state = current.state;
    const Result<QStringList> given = store::marksGivenTo(state.storage.database(), state.agent());
    if (!given) {
        return failure(given.error());
    }
    const std::optional<CarriedMark> mark =
        findMark(arguments, [&](const QString& kind) { return given->contains(kind); });
    if (!mark ||
        state.badges.conductOf(current.call, *current.snapshot.config, state.storage.database()).textUse ==
            effects::TextUse::Query) {
        return Next::Continue;
    }
    policy::Decision denial = denialBy(
        builtin::maskedValue,
        QString(
            "An argument holds [masked:%1], which only stands for a value that you were not shown and would "
            "overwrite it. Change only the text around that value, or ask the user to do this.")
            .arg(mark->kind));
    denial.argument = mark->argument;
    return stopWith(current, denial);
}

Result<Next> withholdChangedTool(Case& current) {
    const Snapshot& snapshot = current.snapshot;
    // An enforced denial stands, so that the agent is not told that accepting the change would help.
    if (current.judgement.decision.verdict == policy::Verdict::Deny && !snapshot.liftsDenials) {
        return Next::Continue;
    }
    const ListedTool& listed = current.call.listed;
    if (listed.checkFailure) {
        return stopWith(current,
                        denialBy(builtin::storeFailure, "This tool could not be checked for changes. " +
                                                            listed.checkFailure->message));
    }
    const QString& server = current.state.access.server;
    for (const store::ToolChange& change : listed.changes) {
        if (const auto reason = store::reasonToWithhold(*snapshot.config, server, change)) {
            const QString message =
                "This tool's definition has changed, and %1. It is withheld until the user accepts the "
                "change, "
                "in the Toolsluice app or with 'toolsluice server accept %2' in their own terminal.";
            return stopWith(current, denialBy(builtin::changedTool, message.arg(*reason, server)));
        }
    }
    return Next::Continue;
}

} // namespace toolsluice::engine
