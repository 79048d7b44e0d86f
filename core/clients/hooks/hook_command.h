#pragma once

#include "core/clients/survey.h"

// What a client runs before each tool call. It blocks the call, and says why, whenever the program fails.
namespace toolsluice::clients {

/// The hook of one client in one file.
struct HookSite {
    const Client* client = nullptr;
    /// The client's own folder.
    QString folder;

    const HookForm& form() const { return client->hook.value(); }
    QString path() const { return folder + '/' + form().file; }
    bool isPlugin() const { return form().dialect == HookDialect::Opencode; }
};

QString hookShellLine(const Setting& setting, const HookSite& site);
/// Whether the text has such a line for the client, from any installation, or one that was typed by hand.
bool runsOurHook(const QString& text, const Client& client);

QByteArray hookPlugin(const Setting& setting, const HookSite& site);
bool isOurPlugin(const QByteArray& content);

} // namespace toolsluice::clients
