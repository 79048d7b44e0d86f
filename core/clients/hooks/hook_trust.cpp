#include "core/clients/hooks/hook_trust.h"

#include "core/json/json.h"

#include <QCryptographicHash>
#include <QDir>

namespace toolsluice::clients {

QString codexHashOf(Json handler) {
    handler["async"] = false;
    const nlohmann::json identity{{"event_name", "pre_tool_use"},
                                  {"matcher", "*"},
                                  {"hooks", nlohmann::json::array({nlohmann::json(handler)})}};
    return "sha256:" +
           QCryptographicHash::hash(QByteArrayView(identity.dump()), QCryptographicHash::Sha256).toHex();
}

CodexTrust codexTrustOf(const Document& config, const Setting& setting, const HookSite& site,
                        const HookEntry& entry) {
    Json handler = hookHandler(setting, site);
    QStringList hashes{codexHashOf(handler)};
    // A Codex that does not know this key leaves it out.
    handler.erase("onFailure");
    hashes << codexHashOf(handler);
    for (const QString& folder : {site.folder, QFileInfo(site.folder).canonicalFilePath()}) {
        const QString key = QString("%1:pre_tool_use:%2:%3")
                                .arg(QDir::toNativeSeparators(folder + '/' + site.form().file),
                                     QString::number(entry.group), QString::number(entry.index));
        if (const Node* isOn = config.find({"hooks", "state", key, "enabled"});
            isOn != nullptr && isOn->text == u"false") {
            return CodexTrust::Disabled;
        }
        if (const Node* hash = config.find({"hooks", "state", key, "trusted_hash"});
            hash != nullptr && hashes.contains(hash->text)) {
            return CodexTrust::Trusted;
        }
    }
    return CodexTrust::Untrusted;
}

QString copilotHashOf(const Json& handler) {
    Json ordered;
    for (const char* key : {"type", "bash", "powershell", "timeoutSec"}) {
        if (handler.contains(key)) {
            ordered[key] = handler.at(key);
        }
    }
    return QCryptographicHash::hash(QByteArray("preToolUse").append('\0').append(compactJson(ordered)),
                                    QCryptographicHash::Sha256)
        .toHex();
}

} // namespace toolsluice::clients
