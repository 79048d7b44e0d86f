#include "core/policy/format/portable.h"

#include "core/policy/explain/describe.h"
#include "core/policy/format/writer.h"

#include <QSet>

#include <algorithm>

namespace toolsluice::policy {

namespace {

RuleSet inexpressibleDenial() {
    return plainChecks(ToolState::Deny, "This tool is denied, because its rules have no portable form.");
}

class PortableExport {
public:
    PortablePolicy run(const Policy& original, const QStringList& knownTools) {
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
            listKnownTools(portable, knownTools);
        }
        for (ToolEntry& entry : portable.tools) {
            const std::optional<RuleSet> own = convert(entry.name, entry.checks);
            entry.checks = own && shared ? *own : inexpressibleDenial();
            if (own && shared) {
                appendChecks(entry.checks, {.rulesByKind = shared->rulesByKind});
            }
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

    void noteDroppedKeys(const Policy& original) {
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

    std::vector<PortableChange> m_changes;
};

} // namespace

PortablePolicy makePortable(const Policy& policy, const QStringList& knownTools) {
    return PortableExport().run(policy, knownTools);
}

} // namespace toolsluice::policy
