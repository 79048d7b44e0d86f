#include "gui/pages/clients/first_policy.h"

#include "core/store/policies/policy_files.h"

namespace toolsluice::gui {

namespace {

Result<> giveFirstPolicy(const store::Home& home, const QString& server, const QString& label,
                         const FirstPolicies& policies) {
    const FirstPolicies::ForServer& first = policies.byServer.at(server);
    if (first.listing.state == FoundTools::State::Ready) {
        const policy::Preset preset = first.choice.preset.value_or(policy::Preset::Recommended);
        if (const auto path =
                store::ensureServerPolicy(home, server, policy::presetPolicy(preset, first.listing.badged));
            !path) {
            return failure(path.error());
        }
    }
    return store::editConfig(home, [&](store::Config& config) -> Result<> {
        if (store::Grant* grant = config.findGrant(server, label)) {
            grant->policyPath = first.choice.path ? first.choice.path : grant->policyPath;
            grant->observesUntil = policies.observesUntil;
        }
        return {};
    });
}

} // namespace

void giveFirstPolicies(const store::Home& home, const clients::ConfigFile& file,
                       const FirstPolicies& policies, std::vector<clients::EntryChange>& changes) {
    for (clients::EntryChange& change : changes) {
        if (change.problem || change.server.status != clients::Status::Unprotected) {
            continue;
        }
        if (const Result<> given = giveFirstPolicy(home, change.server.server, file.client->name, policies);
            !given) {
            change.problem =
                Error{ProtectionCard::tr("It is protected, but not with the policy that you chose. %1")
                          .arg(given.error().message)};
        }
    }
}

} // namespace toolsluice::gui
