#include "core/fronts/hook/routing.h"

#include "core/clients/hooks/hooks.h"
#include "core/platform/paths.h"

#include <QDir>

namespace toolsluice::hook {

namespace {

const clients::Client& senderOf(const Caller& caller, const Event& event) {
    return event.isFromCursor ? *clients::findClient("cursor").value() : *caller.client;
}

clients::Setting settingOfCall(const store::Home& home, const Caller& caller, const Event& event) {
    return {home,
            platform::pathOf(platform::OwnProgram::Commands),
            {.environment = caller.environment, .workingFolder = projectFolderOf(caller, event)}};
}

} // namespace

QString projectFolderOf(const Caller& caller, const Event& event) {
    const clients::HookForm& form = caller.client->hook.value();
    const QStringList choices{form.projectVariable.isEmpty() ? QString()
                                                             : caller.environment.value(form.projectVariable),
                              event.project, form.startsInProject ? QString() : event.folder};
    const auto found = std::ranges::find_if(choices, QDir::isAbsolutePath);
    return QDir::cleanPath(found != choices.end() ? *found : caller.workingFolder);
}

bool isJudgedByCursorsHook(engine::Storage& storage, const Caller& caller, const Event& event) {
    const clients::Client& sender = senderOf(caller, event);
    const auto config = storage.config().current();
    return &sender != caller.client && config &&
           clients::findHook(settingOfCall(storage.home(), caller, event), **config, sender).status ==
               clients::HookStatus::Installed;
}

clients::McpRoute routeOf(engine::Storage& storage, const Caller& caller, const Event& event) {
    const auto config = storage.config().current();
    if (!config) {
        return {};
    }
    return clients::routeOfCall(senderOf(caller, event), {event.tool, event.arguments, event.server},
                                settingOfCall(storage.home(), caller, event), **config, storage.database());
}

} // namespace toolsluice::hook
