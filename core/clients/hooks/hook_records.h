#pragma once

#include "core/clients/hooks/hook_command.h"

// Where a client's hook was installed, so that restoring finds it without the variable that led there.
namespace toolsluice::clients {

/// For each of the client's own folders, the outermost file or folder that was made for the hook, if any.
using HookRecords = QMap<QString, QString>;

QString hookRecordsPath(const store::Home& home, const Client& client);
/// None if they cannot be read.
HookRecords readHookRecords(const store::Home& home, const Client& client);
Result<> writeHookRecords(const store::Home& home, const Client& client, const HookRecords& records);

/// The client's folder by the environment. If that is missing, the one in which its hook was installed.
HookSite hookSiteOf(const Setting& setting, const store::Config& config, const Client& client,
                    PathFinder& paths);

} // namespace toolsluice::clients
