#include "core/store/log/log_learning.h"

#include "core/detect/masking.h"
#include "core/json/json.h"
#include "core/policy/explain/decisions.h"
#include "core/policy/model/edit.h"
#include "core/policy/presets/conduct.h"
#include "core/store/config/built_in_servers.h"
#include "core/store/config/local_environment.h"
#include "core/store/policies/layer_files.h"
#include "core/store/policies/policy_files.h"
#include "core/store/tools/tool_snapshots.h"

#include <QFileInfo>

namespace toolsluice::store {

namespace {

constexpr int maxReplayedRows = 2000;
constexpr int maxObservedRows = 20'000;

bool isResourceRead(const LogRow& row) {
    return row.method == u"resources/read";
}

/// The latest calls that match and that a policy judged, oldest first.
Result<std::vector<LogRow>> judgedCalls(Database& database, const LogFilter& filter, int maxRows) {
    return readLog(database, filter, LogOrder::NewestFirst, maxRows).map([](std::vector<LogRow> rows) {
        std::erase_if(rows, [](const LogRow& row) {
            return (row.tool.isEmpty() && !isResourceRead(row)) || row.policyPath.isEmpty() ||
                   detect::isMaskedText(row.tool);
        });
        std::ranges::reverse(rows);
        return rows;
    });
}

bool isByBuiltInRule(const LogRow& row) {
    return !row.rule.isEmpty() && !policy::parseRuleName(row.rule);
}

bool wasApproved(const LogRow& row) {
    return row.approval == Approval::Approved || row.approval == Approval::ApprovedEarlier;
}

/// Reads the disk once for each server and project.
class CallPlacer {
public:
    explicit CallPlacer(const Home& home) : m_config(readConfig(home).value_or(Config())) {}

    policy::CallLine lineOf(const LogRow& row) {
        policy::CallLine call = callLineOf(row);
        auto& known = m_known[{row.server, row.project}];
        known = known ? known : withEnvironment(call, m_config, row.server).environment;
        call.environment = known;
        return call;
    }

private:
    Config m_config;
    std::map<std::pair<QString, QString>, std::shared_ptr<const effects::Environment>> m_known;
};

/// Gives each call that flows objected to the conduct of its tool, as `server` last listed it.
void addConduct(Database& database, const QString& server, std::vector<policy::PastCall>& calls) {
    if (std::ranges::none_of(calls, &policy::PastCall::wasExposed)) {
        return;
    }
    const std::vector<Tool> tools =
        loadToolSnapshot(database, server).value_or(std::nullopt).value_or(ToolSnapshot()).tools;
    const Config config = readConfig(database.home()).value_or(Config());
    const Server* known = config.findKnownServer(server);
    const risk::BadgeOverrides overrides = known != nullptr ? known->badgeOverrides : risk::BadgeOverrides();
    const policy::ToolReader reader(tools);
    std::map<QString, policy::ToolConduct> byTool;
    for (policy::PastCall& past : calls) {
        const auto tool =
            past.wasExposed ? std::ranges::find(tools, past.call.tool, &Tool::name) : tools.end();
        if (past.call.isResourceRead) {
            past.conduct = {.textUse = effects::TextUse::Query};
        } else if (tool != tools.end()) {
            if (!byTool.contains(tool->name)) {
                const risk::Category badge =
                    reader.assess(*tool, risk::chosenBadge(overrides, tool->name)).category;
                byTool.try_emplace(tool->name, *tool, badge, reader);
            }
            past.conduct = byTool.at(tool->name).ofCall(**past.call.arguments);
        }
    }
}

/// The layers of the policy at `ownPath`, if the file at `path` held `content`.
Result<policy::Layers> layersIf(const Home& home, const QString& ownPath, const QString& path,
                                const policy::Policy& content) {
    const policy::CompiledPolicy compiled(content);
    const PolicyReader read = [&](const QString& each) {
        return each == path ? compiled : loadCompiledPolicy(each);
    };
    Result<policy::Layers> layers =
        layersAround(home, ownPath, read(ownPath).value_or(policy::CompiledPolicy()), read);
    const auto isMachine = [](const policy::Layer& layer) {
        return layer.kind == policy::LayerKind::Machine;
    };
    if (!layers || path != home.machinePolicyPath() || path == ownPath ||
        std::ranges::any_of(layers->all(), isMachine)) {
        return layers;
    }
    // The file is yet to be made.
    return sharedLayersOf(path, content).map([&](std::vector<policy::Layer> others) {
        others.insert(others.begin(), {.path = path, .policy = compiled});
        for (policy::Layer& layer : others) {
            layer.kind = policy::LayerKind::Machine;
            layer.prefix.prepend("machine:");
        }
        others.insert(others.end(), layers->all().begin(), layers->all().end() - 1);
        return policy::Layers(layers->all().back().policy, std::move(others));
    });
}

/// `rows` are those of one server and policy. It adds nothing if the file at `path` is none of their layers.
Result<> replayRows(Database& database, const std::vector<const LogRow*>& rows, const PolicyTrial& trial,
                    LogReplay& replayed) {
    const Home& home = database.home();
    const QString& path = trial.path;
    const QString& ownPath = rows.front()->policyPath;
    // A policy that cannot be read denies everything, and a machine.json that is not there nothing.
    const bool isAbsent = path == home.machinePolicyPath() && !QFileInfo::exists(path);
    const policy::Policy applied =
        trial.before ? *trial.before
                     : loadPolicy(path).value_or(policy::Policy{
                           .unlisted = isAbsent ? policy::Permission::Allow : policy::Permission::Deny});
    const Result<policy::Layers> after = layersIf(home, ownPath, path, trial.after);
    if (ownPath != path &&
        (!after || !QFileInfo::exists(ownPath) ||
         std::ranges::find(after->all(), path, &policy::Layer::path) == after->all().end())) {
        return {};
    }
    if (!after) {
        return failure(after.error());
    }
    CallPlacer placer(home);
    std::vector<policy::PastCall> calls;
    calls.reserve(rows.size());
    for (const LogRow* row : rows) {
        calls.push_back({placer.lineOf(*row), policyVerdict(*row), policy::isRuleOfFlows(row->rule)});
    }
    addConduct(database, rows.front()->server, calls);
    replayed.callCount += std::ssize(calls);
    for (policy::ChangedDecision& change :
         policy::replay(layersIf(home, ownPath, path, applied).value_or(policy::Layers()), *after, calls)) {
        replayed.changes.push_back({*rows.at(change.index), change.before, std::move(change.after)});
    }
    return {};
}

} // namespace

policy::CallLine callLineOf(const LogRow& row) {
    const Result<Json> arguments = parseJson(row.arguments);
    return {.tool = row.tool,
            .arguments = SharedJson(arguments.value_or(Json::object())),
            .at = row.time,
            .caller = {row.grant, row.session},
            .redacted = arguments ? row.redacted : QStringList{""},
            .cwd = row.project,
            .isResourceRead = isResourceRead(row)};
}

policy::CallLine withEnvironment(policy::CallLine call, const Config& config, const QString& server) {
    const Server* known = config.findKnownServer(server);
    effects::Environment environment = environmentOf(known ? *known : Server(), call.cwd);
    environment.project = call.cwd;
    call.environment = std::make_shared<const effects::Environment>(std::move(environment));
    return call;
}

Result<> checkAmendable(const LogRow& row) {
    if (isByBuiltInRule(row) || row.policyPath.isEmpty()) {
        return failure("A built-in rule decided this, so no edit of the policy can change it.");
    }
    if (row.tool.isEmpty() && !isResourceRead(row)) {
        return failure("This is neither a tool call nor a resource read, so it is allowed or denied with all "
                       "of its kind.");
    }
    if (detect::isMaskedText(row.tool)) {
        return failure("The tool's name was masked or cut in the log, so no rule can be made from it.");
    }
    return {};
}

policy::Verdict policyVerdict(const LogRow& row) {
    // An approved call is judged again, and the row then names the rule that denied it.
    const bool wasDeniedLater = wasApproved(row) && row.verdict == policy::Verdict::Deny;
    const bool wasAsked =
        row.approval != Approval::None && policy::parseRuleName(row.rule) && !wasDeniedLater;
    return row.unenforcedVerdict.value_or(wasAsked ? policy::Verdict::Ask : row.verdict);
}

QByteArray toCheckCase(const LogRow& row) {
    Json line{{"tool", row.tool}, {"arguments", **callLineOf(row).arguments}};
    if (!row.redacted.isEmpty()) {
        line["redacted"] = row.redacted;
    }
    if (!row.project.isEmpty()) {
        line["cwd"] = row.project;
    }
    // `check` knows only the policy and what that extends, and one call alone fills no limit and
    // exposes no agent.
    const std::optional<policy::RuleName> rule = policy::parseRuleName(row.rule);
    const auto address = rule ? policy::addressOf(rule->pointer) : std::nullopt;
    const bool isKnown = rule && !policy::isRuleOfFlows(row.rule) &&
                         (rule->layer == policy::LayerKind::Own || rule->layer == policy::LayerKind::Shared);
    if (row.rule.isEmpty() || (isKnown && (!address || address->kind))) {
        line["expect"] = policy::nameOf(policyVerdict(row));
        line["rule"] = row.rule.isEmpty() ? Json() : Json(row.rule);
    }
    return asciiJsonLine(line);
}

Result<LogReplay> replayLog(Database& database, const PolicyTrial& trial) {
    const bool isForEveryServer = trial.path == database.home().machinePolicyPath();
    const Result<std::vector<LogRow>> rows = judgedCalls(
        database, isForEveryServer ? LogFilter() : LogFilter{.server = trial.server, .grant = trial.grant},
        maxReplayedRows);
    if (!rows) {
        return failure(rows.error());
    }
    std::map<std::pair<QString, QString>, std::vector<const LogRow*>> groups;
    for (const LogRow& row : *rows) {
        if (!row.isBlocked() || !isByBuiltInRule(row)) {
            groups[{row.server, row.policyPath}].push_back(&row);
        }
    }
    LogReplay replayed;
    for (const auto& [key, group] : groups) {
        if (const Result<> added = replayRows(database, group, trial, replayed); !added) {
            return failure(added.error());
        }
    }
    std::ranges::sort(replayed.changes, std::greater(), [](const ReplayedRow& each) { return each.row.id; });
    return replayed;
}

Result<LogProposal> proposeFromLog(Database& database, const QString& server, const QString& grant,
                                   const policy::Policy& current) {
    const LogFilter observed{.server = server, .grant = grant, .isObservedOnly = true};
    const Result<std::vector<LogRow>> rows = judgedCalls(database, observed, maxObservedRows);
    if (!rows) {
        return failure(rows.error());
    }
    if (rows->empty()) {
        return failure(
            QString("No call of “%1” to %2 has been observed. Let the agent work while observe mode "
                    "is on, then try again.")
                .arg(grant, server));
    }
    std::vector<policy::CallLine> calls;
    std::vector<policy::CallLine> ran;
    QSet<QString> askingTools;
    CallPlacer placer(database.home());
    for (const LogRow& row : *rows) {
        calls.push_back(placer.lineOf(row));
        if (!row.isBlocked()) {
            ran.push_back(calls.back());
        }
        // A guardrail, flows and the organisation go on asking by themselves.
        if (wasApproved(row) && !row.effect && !policy::isRuleOfFlows(row.rule) &&
            !row.rule.startsWith(u"managed:")) {
            askingTools.insert(row.tool);
        }
    }
    LogProposal made{clientOfBuiltInServer(database.home(), server)
                         ? policy::proposeForBuiltInTools(current, ran)
                         : policy::propose(current, ran, askingTools)};
    const policy::CompiledPolicy proposed(made.proposal.policy);
    const QString& path = rows->back().policyPath;
    policy::DryRun dryRun(layersAround(database.home(), path, proposed).value_or(policy::Layers(proposed)),
                          {});
    for (std::size_t index = 0; index < calls.size(); ++index) {
        if (policy::Decision decision = dryRun.judge(calls[index]);
            decision.verdict == policy::Verdict::Deny) {
            made.denied.push_back({rows->at(index), rows->at(index).verdict, std::move(decision)});
        }
    }
    std::ranges::reverse(made.denied);
    return made;
}

} // namespace toolsluice::store
