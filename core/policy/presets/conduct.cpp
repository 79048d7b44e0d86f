#include "core/policy/presets/conduct.h"

#include "core/effects/built_in_tools.h"
#include "core/json/json.h"
#include "core/tool/bare_name.h"

namespace toolsluice::policy {

namespace {

std::optional<Harm> harmOfConcern(std::optional<Concern> concern) {
    if (concern == Concern::Access) {
        return Harm::ChangesAccess;
    }
    return concern == Concern::Destroy ? std::optional(Harm::Destroys) : std::nullopt;
}

/// The options that destroy or change access are arguments of the top level.
bool usesOption(const Json& arguments, const RiskyOption& option) {
    return std::ranges::any_of(arguments.items(), [&](const auto& member) {
        const Json& value = member.value();
        if (toQString(member.key()).compare(option.path.first(), Qt::CaseInsensitive) != 0 ||
            value.is_null()) {
            return false;
        }
        if (option.op == Operator::Regex && value.is_string()) {
            return value.template get<QString>().contains(option.example, Qt::CaseInsensitive);
        }
        return option.op != Operator::Eq || value != false;
    });
}

} // namespace

risk::DataFlows dataFlowsOfTool(const Tool& tool, risk::Category badge) {
    using effects::Role;
    const effects::BuiltInTool* known = effects::findBuiltInTool(tool);
    if (known == nullptr) {
        return risk::dataFlowsOf(withBareName(tool), badge);
    }
    const auto takes = [&](Role role) {
        return std::ranges::count(known->roles, role, &effects::RoleAssignment::role) > 0;
    };
    const bool reachesHosts = takes(Role::Command) || takes(Role::Url) || takes(Role::Links);
    return {.readsPrivateData = takes(Role::Command) || takes(Role::Read),
            .takesUntrustedContent = known->exposes || reachesHosts,
            .sendsDataOut = reachesHosts};
}

ToolConduct::ToolConduct(const Tool& tool, risk::Category badge, const ToolReader& reader) {
    using risk::Category;
    const risk::DataFlows flows = dataFlowsOfTool(tool, badge);
    m_always.takesUntrustedContent = flows.takesUntrustedContent && badge != Category::Execute;
    if (badge == Category::Read) {
        m_always.textUse = effects::TextUse::Query;
        return;
    }
    m_traits = effects::findBuiltInTool(tool) != nullptr ? Traits() : reader.badge(tool, badge).traits;
    if (badge == Category::Execute || badge == Category::Other || m_traits.concern == Concern::Publish ||
        flows.sendsDataOut) {
        m_always.textUse = effects::TextUse::Send;
    }
    if (badge == Category::Destructive || badge == Category::Financial) {
        m_always.harm = badge == Category::Financial ? Harm::MovesMoney : Harm::Destroys;
    }
}

Conduct ToolConduct::ofCall(const Json& arguments) const {
    Conduct conduct = m_always;
    const std::optional<Choices>& harmless = m_traits.harmless;
    const auto choice = harmless ? stringMember(arguments, harmless->argument.toStdString()) : std::nullopt;
    // An invitation is judged by its recipients.
    if (!conduct.harm && m_traits.invitees.isEmpty() && !(choice && harmless->values.contains(*choice))) {
        conduct.harm = harmOfConcern(m_traits.concern);
    }
    for (const RiskyOption& option : m_traits.riskyOptions) {
        if (!conduct.harm && usesOption(arguments, option)) {
            conduct.harm = harmOfConcern(option.concern);
        }
    }
    return conduct;
}

} // namespace toolsluice::policy
