#pragma once

#include "core/store/config/config.h"

namespace toolsluice::clients {

/// The variables that a server's entries set, in Toolsluice and in the protected configs. A client hands them
/// to the gateway among all of its own, and this tells them apart.
struct EntryVariables {
    QStringList names;
    /// Those from which the client reads more.
    QStringList files;
};

EntryVariables entryVariablesOf(const store::Config& config, const QString& server, const QString& project);

} // namespace toolsluice::clients
