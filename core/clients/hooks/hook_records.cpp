#include "core/clients/hooks/hook_records.h"

#include "core/base/files.h"
#include "core/json/json.h"
#include "core/platform/file_system.h"
#include "core/store/config/built_in_servers.h"

#include <QFileInfo>

namespace toolsluice::clients {

QString hookRecordsPath(const store::Home& home, const Client& client) {
    return home.dataFolder() + "/backups/" + client.id + "-hook.json";
}

HookRecords readHookRecords(const store::Home& home, const Client& client) {
    constexpr qint64 maxBytes = qint64{1024} * 1024;
    const Json stored = readFile(hookRecordsPath(home, client), maxBytes)
                            .and_then([](const QByteArray& text) { return parseJson(text); })
                            .value_or(Json());
    HookRecords records;
    for (const Json& record : stored) {
        if (const std::optional<QString> folder = stringMember(record, "folder")) {
            records.insert(*folder, stringMember(record, "created").value_or(QString()));
        }
    }
    return records;
}

Result<> writeHookRecords(const store::Home& home, const Client& client, const HookRecords& records) {
    const QString path = hookRecordsPath(home, client);
    if (records.isEmpty()) {
        QFile::remove(path);
        return {};
    }
    Json stored = Json::array();
    for (auto record = records.begin(); record != records.end(); ++record) {
        stored.push_back({{"folder", record.key()}, {"created", *record}});
    }
    return platform::makePrivateFolder(QFileInfo(path).path()).and_then([&] {
        return writeFileAtomically(path, prettyJson(stored) + '\n', NewFileAccess::OwnerOnly);
    });
}

HookSite hookSiteOf(const Setting& setting, const store::Config& config, const Client& client,
                    PathFinder& paths) {
    const HookSite usual{&client, paths.homeOf(client)};
    const store::Server* server = store::findBuiltInServer(config, client.id);
    const HookSite noted{&client, server != nullptr ? server->builtIn.value().hookedFolder : QString()};
    const QString choice = client.home.first().section('/', 0, 0);
    const bool isChosen =
        choice.startsWith('$') && !setting.places.environment.value(choice.sliced(1)).isEmpty();
    return !isChosen && !paths.exists(usual.folder) && !noted.folder.isEmpty() && paths.exists(noted.path())
               ? noted
               : usual;
}

} // namespace toolsluice::clients
