#pragma once

#include "core/clients/known_clients.h"
#include "core/store/config/config.h"

namespace toolsluice::gui {

/// The name of the server that stands for the client's own tools, or would.
QString builtInServerOf(const clients::Client& client);

/// The name of the client whose own tools `server` stands for. Nothing for any other server.
std::optional<QString> builtInClientName(const store::Config& config, const QString& server);

bool hasBuiltInServer(const store::Config& config);

/// The servers that can be started or connected to.
QStringList mcpServerNames(const store::Config& config);

} // namespace toolsluice::gui
