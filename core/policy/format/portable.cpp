#include "core/policy/format/portable.h"

#include "core/policy/explain/describe.h"
#include "core/policy/format/portable_guardrails.h"
#include "core/policy/format/writer.h"

#include <QDir>
#include <QHash>
#include <QSet>

#include <algorithm>

namespace toolsluice::policy {

namespace {

RuleSet inexpressibleDenial() {
    return plainChecks(ToolState::Deny, "This tool is denied, because its rules have no portable form.");
}

/// The server's roles hold in a file that it extends, over that file's own.
Policy withRolesOf(const Policy& server, Policy layer) {
    for (const auto& [tool, roles] : server.roles) {
        std::ranges::copy(roles, std::back_inserter(layer.roles[tool]));
    }
    return layer;
}

class PortableExport {
public:
    explicit PortableExport(const std::vector<Layer>& shared) : m_shared(shared) {}

    /// `original` is one layer, and `names` are those of all tools that are known or that any layer lists.
    PortablePolicy run(const Policy& original, const QStringList& names,
                       const std::vector<KnownTool>& tools) {
        Policy portable{.unlisted = original.unlisted, .hide = original.hide, .tools = original.tools};
        noteDroppedKeys(original);

        const std::optional<RuleSet> shared = convert(std::nullopt, original.allTools);
        if (shared) {
            portable.allTools.limits = shared->limits;
        }
        if (shared && shared->ruleCount() > 0) {
            note("/all_tools", "The rules for all tools are copied to each listed tool.");
        }
        if (portable.unlisted == Permission::Allow && (!shared || shared->ruleCount() > 0)) {
            portable.unlisted = Permission::Deny;
            note("/default",
                 R"("default" becomes "deny", because "allow" cannot carry the checks for all tools.)");
            listKnownTools(portable, names);
        }
        for (ToolEntry& entry : portable.tools) {
            const std::optional<RuleSet> own = convert(entry.name, entry.checks);
            entry.checks = own && shared ? *own : inexpressibleDenial();
            if (own && shared) {
                appendChecks(entry.checks, {.rulesByKind = shared->rulesByKind});
            }
        }
        denyWhatFlowsJudge(original, names, tools, portable);
        denyWhatGuardrailsJudge(original, names, tools, portable);
        noteDroppedResults(original.results);
        if (original.sandbox) {
            noteLoosened("/sandbox", "The server no longer runs in a sandbox.");
        }
        return {std::move(portable), std::move(m_changes)};
    }

private:
    void note(const QString& pointer, const QString& message) {
        m_changes.push_back({pointer, message, false});
    }
    void noteLoosened(const QString& pointer, const QString& message) {
        m_changes.push_back({pointer, message, true});
    }

    void noteDenied(const CheckAddress& address, const QString& cause) {
        note(pointerTo(address), QString("%1 has no portable form, so %2 denied.")
                                     .arg(cause, address.tool ? "the tool is" : "every tool is"));
    }

    /// Returns the tools that it denied, and those that can still be called.
    std::pair<QStringList, QStringList> denyAllBut(const QSet<QString>& unaffected, const QString& judge,
                                                   const QStringList& names, Policy& portable) {
        if (std::exchange(portable.unlisted, Permission::Deny) == Permission::Allow) {
            note("/default",
                 QString(R"("default" becomes "deny", because %1 may judge any other tool.)").arg(judge));
            listKnownTools(portable, names);
        }
        QStringList denied;
        QStringList kept;
        for (ToolEntry& entry : portable.tools) {
            if (std::ranges::any_of(entry.checks.rules(RuleKind::DenyIf),
                                    [](const Rule& rule) { return rule.conditions.empty(); })) {
                continue;
            }
            (unaffected.contains(entry.name) ? kept : denied) << entry.name;
            entry.checks = unaffected.contains(entry.name) ? entry.checks : inexpressibleDenial();
        }
        return {denied, kept};
    }

    /// The roles of a shared file add effects in every other layer.
    QSet<QString> beyondInEveryReading(decltype(&toolsBeyondFlows) toolsBeyond, const Policy& original,
                                       const std::vector<KnownTool>& tools) const {
        QSet<QString> beyond = toolsBeyond(original, tools);
        Policy reading = original;
        for (const Layer& layer : m_shared) {
            reading.roles = withRolesOf(original, {.roles = layer.policy.policy().roles}).roles;
            beyond &= toolsBeyond(reading, tools);
        }
        return beyond;
    }

    void denyWhatFlowsJudge(const Policy& original, const QStringList& names,
                            const std::vector<KnownTool>& tools, Policy& portable) {
        if (!original.flows.isActive()) {
            if (original.flows != FlowRules()) {
                note("/flows", "The flows stop nothing, and are left out.");
            }
            return;
        }
        const QStringList denied =
            denyAllBut(beyondInEveryReading(toolsBeyondFlows, original, tools), "flows", names, portable)
                .first;
        note("/flows", "Flows have no portable form, so each tool that they may judge is denied" +
                           (denied.isEmpty() ? "." : ": " + denied.join(", ") + '.'));
        noteLoosened("/flows", "What an agent has read is no longer followed, so nothing asks or is denied "
                               "after untrusted content.");
    }

    /// They stop no call, and to deny each tool that returns something would leave none.
    void noteDroppedResults(const ResultRules& results) {
        const auto noteLost = [this](Handling handling, const QString& key, const QString& what) {
            if (handling != Handling::Allow) {
                noteLoosened("/results/" + key,
                             handling == Handling::Mask
                                 ? QString("Results are no longer masked for %1.").arg(what)
                                 : QString("Results that hold %1 are no longer blocked.").arg(what));
            }
        };
        noteLost(results.secrets, "secrets", "secrets");
        noteLost(results.personal, "personal", "personal data");
        noteLost(results.patterns.empty() ? Handling::Allow : Handling::Mask, "patterns",
                 "your own patterns");
        if (results.stripsHiddenText) {
            noteLoosened("/results/hidden_text", "Hidden text is no longer stripped from results.");
        }
        if (!results.isActive() && results != ResultRules()) {
            note("/results", "The rules for results mask nothing, and are left out.");
        }
    }

    void denyWhatGuardrailsJudge(const Policy& original, const QStringList& names,
                                 const std::vector<KnownTool>& tools, Policy& portable) {
        if (std::ranges::none_of(original.guardrails.byKind, &Guardrail::isActive)) {
            if (!original.guardrails.isEmpty()) {
                note("/guardrails", "The guardrails say nothing, and are left out.");
            }
            return;
        }
        const auto [denied, kept] = denyAllBut(beyondInEveryReading(toolsBeyondGuardrails, original, tools),
                                               "a guardrail", names, portable);
        note("/guardrails",
             "Guardrails have no portable form, so each tool that they may judge is denied" +
                 (denied.isEmpty() ? "." : ": " + denied.join(", ") + '.') +
                 (tools.empty() ? " Only the server's tool list can show that they judge a tool in no call."
                                : ""));
        if (!kept.isEmpty()) {
            noteLoosened("/guardrails", "Arguments that their schemas do not list are no longer judged on: " +
                                            kept.join(", ") + '.');
        }
        if (original.resources == Permission::Allow &&
            (original.guardrails[GuardrailKind::Files].isActive() ||
             original.guardrails[GuardrailKind::Hosts].isActive())) {
            noteLoosened("/guardrails",
                         "The files and sites that are read as resources are no longer judged.");
        }
    }

    void noteDroppedKeys(const Policy& original) {
        if (!original.roles.empty()) {
            note("/roles", R"("roles" is left out, since only guardrails and flows use it.)");
        }
        if (original.schema) {
            note("/$schema", R"("$schema" is left out.)");
        }
        if (original.description) {
            note("/description", R"("description" is left out.)");
        }
        if (original.resources == Permission::Deny) {
            noteLoosened("/resources", "Resources are no longer denied.");
        }
        if (original.prompts == Permission::Deny) {
            noteLoosened("/prompts", "Prompts are no longer denied.");
        }
    }

    static void listKnownTools(Policy& policy, const QStringList& knownTools) {
        QSet<QString> listed{"*"};
        for (const ToolEntry& entry : policy.tools) {
            listed.insert(entry.name);
        }
        for (const QString& tool : knownTools) {
            if (!listed.contains(tool)) {
                listed.insert(tool);
                policy.tools.push_back({tool, {}});
            }
        }
    }

    /// Nothing if the checks can only be kept by denying every call.
    std::optional<RuleSet> convert(const std::optional<QString>& tool, const RuleSet& checks) {
        RuleSet converted;
        bool isExpressible = true;
        for (const RuleKind kind : ruleKinds) {
            for (std::size_t i = 0; i < checks.rules(kind).size(); ++i) {
                isExpressible &= convertRule({tool, kind, i}, kind, checks.rules(kind)[i], converted);
            }
        }
        for (std::size_t i = 0; i < checks.limits.size(); ++i) {
            isExpressible &= convertLimit({tool, std::nullopt, i}, checks.limits[i], converted);
        }
        return isExpressible ? std::optional(converted) : std::nullopt;
    }

    bool convertRule(const CheckAddress& address, RuleKind kind, Rule rule, RuleSet& converted) {
        const auto isExtended = [](const Condition& condition) { return usesExtensions(condition); };
        const auto extended = std::ranges::find_if(rule.conditions, isExtended);
        if (extended != rule.conditions.end()) {
            const QString cause =
                QString(R"(The condition "%1")").arg(describe(kind, std::vector{*extended}));
            std::erase_if(rule.conditions, isExtended);
            if (isRequirement(kind) || rule.conditions.empty()) {
                noteDenied(address, cause);
                return false;
            }
            // With fewer conditions such a rule stops all that it did, and more.
            note(pointerTo(address), cause + " has no portable form, so the rule now denies without it.");
        }
        const RuleKind baseKind = isRequirement(kind) ? RuleKind::Require : RuleKind::DenyIf;
        if (kind != baseKind) {
            note(pointerTo(address),
                 QString(R"("%1" becomes "%2": calls that were held for approval are denied.)")
                     .arg(nameOf(kind), nameOf(baseKind)));
        }
        converted.rules(baseKind).push_back(std::move(rule));
        return true;
    }

    bool convertLimit(const CheckAddress& address, Limit limit, RuleSet& converted) {
        // The same maximum over a longer window is stricter.
        const auto window = std::ranges::lower_bound(namedWindows, limit.window);
        if (window == namedWindows.end()) {
            noteDenied(address, "A window longer than a day");
            return false;
        }
        if (*window != limit.window) {
            note(pointerTo(address), QString("The limit per %1 becomes the same limit per %2.")
                                         .arg(describeWindow(limit.window), describeWindow(*window)));
        }
        if (limit.scope == Scope::Session) {
            note(pointerTo(address),
                 R"(The scope "session" becomes "grant": a client's sessions share the limit.)");
        } else if (limit.scope == Scope::Server) {
            noteLoosened(pointerTo(address),
                         R"(The scope "server" becomes "grant": each client gets the whole limit.)");
        }
        limit.window = *window;
        limit.scope = Scope::Grant;
        converted.limits.push_back(std::move(limit));
        return true;
    }

    const std::vector<Layer>& m_shared;
    std::vector<PortableChange> m_changes;
};

/// Makes `joined` stop each call that `other` does. Both are portable.
void joinLayer(Policy& joined, Policy other, const QString& prefix) {
    // Each layer keeps totals of its own.
    const auto keepCountersApart = [&](RuleSet& checks) {
        for (Limit& limit : checks.limits) {
            limit.counter.prepend(prefix);
        }
    };
    keepCountersApart(other.allTools);
    appendChecks(joined.allTools, other.allTools);
    joined.hide += other.hide;
    joined.hide.removeDuplicates();
    QHash<QString, const RuleSet*> unmet;
    for (ToolEntry& entry : other.tools) {
        keepCountersApart(entry.checks);
        unmet.insert(entry.name, &entry.checks);
    }
    if (other.unlisted == Permission::Deny) {
        std::erase_if(joined.tools, [&](const ToolEntry& entry) { return !unmet.contains(entry.name); });
    }
    for (ToolEntry& entry : joined.tools) {
        if (const RuleSet* more = unmet.take(entry.name)) {
            appendChecks(entry.checks, *more);
        }
    }
    if (joined.unlisted == Permission::Allow) {
        std::ranges::copy_if(other.tools, std::back_inserter(joined.tools),
                             [&](const ToolEntry& entry) { return unmet.contains(entry.name); });
        joined.unlisted = other.unlisted;
    }
}

} // namespace

PortablePolicy makePortable(const Policy& policy, const std::vector<KnownTool>& knownTools,
                            const std::vector<Layer>& shared) {
    if (!policy.extends.isEmpty() && shared.empty()) {
        return {{}, {{"/extends", "The files that it extends were not read, so every tool is denied."}}};
    }
    QStringList names;
    std::ranges::transform(knownTools, std::back_inserter(names), &KnownTool::name);
    std::ranges::transform(policy.tools, std::back_inserter(names), &ToolEntry::name);
    for (const Layer& layer : shared) {
        std::ranges::transform(layer.policy.policy().tools, std::back_inserter(names), &ToolEntry::name);
    }
    PortablePolicy portable = PortableExport(shared).run(policy, names, knownTools);
    for (const Layer& layer : shared) {
        PortablePolicy other =
            PortableExport(shared).run(withRolesOf(policy, layer.policy.policy()), names, knownTools);
        portable.changes.push_back(
            {"/extends", QString("The rules of %1 are copied in.").arg(layer.prefix.chopped(1))});
        for (const PortableChange& change : other.changes) {
            if (change.pointer != u"/roles") {
                portable.changes.push_back(
                    {layer.prefix + change.pointer, change.message, change.isLoosened});
            }
        }
        joinLayer(portable.policy, std::move(other.policy), layer.prefix);
    }
    return portable;
}

QStringList relativeExtendsOf(const Policy& policy) {
    QStringList relative = policy.extends;
    relative.removeIf(
        [](const QString& path) { return !QDir::isRelativePath(path) || path.startsWith('~'); });
    return relative;
}

} // namespace toolsluice::policy
