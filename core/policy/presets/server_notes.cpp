#include "core/policy/presets/server_notes.h"

#include "core/base/files.h"
#include "core/base/text.h"
#include "core/json/json.h"

#include <QDir>

namespace toolsluice::policy {

namespace {

/// The files are compiled in, so a word that is not known ends the program.
template <typename Value, std::size_t count>
Value valueNamed(const std::array<Value, count>& values, const Json& name) {
    const auto found =
        std::ranges::find_if(values, [&](Value each) { return nameOf(each) == name.get<QString>(); });
    if (found == values.end()) {
        qFatal("resources/servers: %s is not known", compactJson(name).constData());
    }
    return *found;
}

ToolNote readToolNote(const Json& entry) {
    ToolNote note{.why = entry.at("why").get<QString>()};
    if (const Json* badge = findMember(entry, "badge")) {
        note.badge = valueNamed(risk::categories, *badge);
    }
    if (const Json* concern = findMember(entry, "concern")) {
        note.concern.emplace(*concern == "none" ? std::nullopt
                                                : std::optional(valueNamed(allConcerns, *concern)));
    }
    const auto forEachArgument = [&](const char* key,
                                     const std::function<void(QStringList, const Json&)>& add) {
        const Json byPath = entry.value(key, Json::object());
        for (const auto& each : byPath.items()) {
            add(toQString(each.key()).split('.').mid(1), each.value());
        }
    };
    forEachArgument("options", [&](QStringList path, const Json& concern) {
        note.riskyOptions.push_back({std::move(path), valueNamed(allConcerns, concern)});
    });
    forEachArgument("roles", [&](QStringList path, const Json& role) {
        note.roles.push_back({std::move(path), valueNamed(effects::allRoles, role)});
    });
    return note;
}

std::vector<ServerNotes> readServerNotes() {
    constexpr qint64 maxFileBytes = 1'000'000;
    std::vector<ServerNotes> all;
    for (const QFileInfo& file : QDir(":/servers").entryInfoList({"*.json"})) {
        const Json document = parseJson(readFile(file.filePath(), maxFileBytes).value()).value();
        ServerNotes& notes = all.emplace_back();
        for (const Json& name : document.at("recognised_by")) {
            notes.recognisedBy << name.get<QString>();
        }
        for (const auto& tool : document.at("tools").items()) {
            notes.tools.insert(toQString(tool.key()), readToolNote(tool.value()));
        }
    }
    return all;
}

} // namespace

const ServerNotes* findServerNotes(const std::vector<Tool>& tools) {
    if (tools.empty()) {
        return nullptr;
    }
    static const std::vector<ServerNotes> all = readServerNotes();
    const auto isListed = [&](const QString& name) {
        return std::ranges::count(tools, name, &Tool::name) > 0;
    };
    const auto found = std::ranges::find_if(
        all, [&](const ServerNotes& notes) { return std::ranges::all_of(notes.recognisedBy, isListed); });
    return found == all.end() ? nullptr : &*found;
}

} // namespace toolsluice::policy
