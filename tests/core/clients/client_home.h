#pragma once

#include "core/clients/protect.h"
#include "tests/support/harness.h"

namespace toolsluice::test {

/// A scratch HOME with clients' configs in it.
struct ClientHome {
    /// Puts the client's fixture where that client keeps its config, and returns the path.
    QString install(const QString& clientId) const;

    clients::Setting setting() const;
    store::Config config() const;
    std::vector<clients::FoundFile> survey() const;
    /// On every file. Returns the problems, a line each.
    QString perform(clients::Action action) const;

    Scratch scratch;
    QString program = toolsluicePath();
    QStringList added;
};

} // namespace toolsluice::test
