#include "core/policy/format/sandbox_format.h"

#include "core/json/json.h"
#include "core/policy/guardrails/sandbox_entries.h"

namespace toolsluice::policy {

namespace {

/// Each folder is a mount, and bubblewrap takes only so many.
constexpr qsizetype maxSandboxEntries = 500;

template <typename Parse>
QStringList readSandboxList(const Field& field, Parse parse) {
    QStringList entries;
    if (field && field.value()->is_array() && std::ssize(*field.value()) > maxSandboxEntries) {
        field.error(QString("This list can have at most %1 entries.").arg(maxSandboxEntries));
        return entries;
    }
    field.forEachText([&](const QString& entry, const Field& item) {
        if (const auto parsed = parse(entry); !parsed) {
            item.error(parsed.error().message);
        }
        entries << entry.trimmed();
    });
    return entries;
}

} // namespace

std::optional<SandboxRules> readSandbox(const Field& field) {
    if (field && field.value()->is_boolean()) {
        field.error(R"(For a sandbox, write an object, such as {} or {"write": ["${project}"]}. )"
                    "For none, leave the key out.");
        return std::nullopt;
    }
    if (!field.isObjectOf({"read", "write", "hosts"})) {
        return std::nullopt;
    }
    const Field hosts = field.optional("hosts");
    const bool isAll = hosts && hosts.value()->is_string() &&
                       hosts.value()->get<QString>().trimmed().compare(u"all", Qt::CaseInsensitive) == 0;
    return SandboxRules{.read = readSandboxList(field.optional("read"), parseSandboxFolder),
                        .write = readSandboxList(field.optional("write"), parseSandboxFolder),
                        .hosts = isAll ? QStringList() : readSandboxList(hosts, parseSandboxHost),
                        .reachesAllHosts = isAll};
}

Json sandboxJson(const SandboxRules& rules) {
    Json object = Json::object();
    for (const auto& [key, list] : {std::pair("read", &rules.read), std::pair("write", &rules.write),
                                    std::pair("hosts", &rules.hosts)}) {
        if (!list->isEmpty()) {
            object[key] = *list;
        }
    }
    if (rules.reachesAllHosts) {
        object["hosts"] = "all";
    }
    return object;
}

} // namespace toolsluice::policy
