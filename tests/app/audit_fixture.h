#pragma once

#include "core/audit/audit.h"
#include "core/store/policies/policy_files.h"
#include "tests/core/store/store_fixture.h"
#include "tests/support/registry.h"

namespace toolsluice::test {

/// A store to audit. No client's config is looked at.
struct AuditFixture : StoreFixture {
    store::Config config() const { return store::readConfig(home).value(); }
    audit::Report report() {
        return audit::audit(database, config(), {}, hooks, store::readToolUse(database).value(), time.now())
            .value();
    }
    /// A line for each finding.
    QString findings() {
        QStringList lines;
        for (const audit::Finding& finding : report().findings) {
            lines << risk::nameOf(finding.severity) + ": " + finding.text + " [" + finding.fix.label + ']';
        }
        return lines.join('\n');
    }
    void fixWorst() {
        const audit::PolicyEdit edit = report().findings.at(0).fix.edits.at(0);
        VERIFY_OK(store::savePolicy(edit.path, edit.after));
    }

    std::vector<clients::FoundHook> hooks;
};

} // namespace toolsluice::test
