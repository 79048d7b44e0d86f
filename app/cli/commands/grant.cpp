#include "app/cli/output.h"
#include "app/cli/source.h"
#include "core/base/text.h"
#include "core/http/availability.h"
#include "core/store/config/built_in_servers.h"
#include "core/store/config/grants.h"
#include "core/store/policies/policy_files.h"

namespace toolsluice::cli {

namespace {

Result<ExitCode> runGrantAdd(const Invocation& invocation) {
    const std::optional<QString> policyPath = policyPathOf(invocation);
    if (policyPath) {
        if (const auto policy = store::loadPolicy(*policyPath); !policy) {
            return failure(policy.error());
        }
    }
    const store::Home home = homeOf(invocation);
    const QString& server = invocation.operands[0];
    const QString& label = invocation.operands[1];
    return store::addGrant(home, server, label, policyPath)
        .and_then([&](const QString& token) -> Result<ExitCode> {
            printText(token);
            if (const std::optional<QString> cause = http::whyNoServer()) {
                printDiagnostic(*cause);
            }
            // The token is lost, and a grant that has one cannot be added again.
            return checkOutput()
                       ? ExitCode::Success
                       : store::dropToken(home, server, label).map([] { return ExitCode::Failure; });
        });
}

/// In a config that was edited by hand, a revocation under a misspelt name would silently miss.
void warnOfUnknownServer(const store::Config& config, const store::Grant& grant) {
    if (config.findKnownServer(grant.server) == nullptr) {
        printDiagnostic(QString("The grant '%1' is for '%2', but there is no server of that name.")
                            .arg(grant.label, grant.server));
    }
}

Result<ExitCode> runGrantList(const Invocation& invocation) {
    return store::readConfig(homeOf(invocation)).map([](const store::Config& config) {
        std::vector<QStringList> rows{{"SERVER", "LABEL", "STATE", "TOKEN", "POLICY"}};
        for (const store::Grant& grant : config.grants) {
            rows.push_back({grant.server, grant.label, grant.isRevoked ? "revoked" : "active",
                            grant.tokenHash.isEmpty() ? "no" : "yes",
                            grant.policyPath.value_or("(the server's)")});
            warnOfUnknownServer(config, grant);
        }
        if (config.grants.empty()) {
            printDiagnostic("No grants yet. Add one with 'toolsluice grant add SERVER LABEL'.");
        } else {
            printTable(rows);
        }
        return ExitCode::Success;
    });
}

Result<ExitCode> runGrantRevoke(const Invocation& invocation) {
    const QString& server = invocation.operands[0];
    const QString& label = invocation.operands[1];
    return store::revokeGrant(homeOf(invocation), server, label).map([&] {
        printText(visibleText(QString("Revoked '%1' on '%2'.").arg(label, server)));
        if (const std::optional<QString> client = store::clientOfBuiltInServer(homeOf(invocation), server)) {
            printDiagnostic("The hook now denies every call of the client's built-in tools, until you remove "
                            "the grant in the app. " +
                            howToRemoveHook(*client));
        }
        return ExitCode::Success;
    });
}

const CommandRegistration grantAddCommand([] {
    return Command{.name = "grant add",
                   .usage = "SERVER LABEL [--policy FILE]",
                   .summary = "Give a client access to a server, and print its token",
                   .details = "The token is shown only this once. Send it as 'Authorization: Bearer TOKEN'.",
                   .options = {{"policy", "Use this policy file in place of the server's.", "FILE"}},
                   .operands = {"SERVER", "LABEL"},
                   .run = runGrantAdd};
});

const CommandRegistration grantListCommand([] {
    return Command{.name = "grant list", .summary = "List the grants", .run = runGrantList};
});

const CommandRegistration grantRevokeCommand([] {
    return Command{.name = "grant revoke",
                   .usage = "SERVER LABEL",
                   .summary = "End a client's access, from its next call",
                   .operands = {"SERVER", "LABEL"},
                   .run = runGrantRevoke};
});

} // namespace

} // namespace toolsluice::cli
