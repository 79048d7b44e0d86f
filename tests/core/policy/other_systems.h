#pragma once

#include "core/effects/environment.h"

#include <QMap>

namespace toolsluice::test {

/// A made-up Windows computer, whose user has the folder C:\Users\ann.
inline effects::Environment windowsComputer(effects::ShellDialect shell = effects::ShellDialect::Cmd) {
    const auto resolve = [](QString path) -> std::optional<QString> {
        const QList<std::pair<QString, QString>> otherNames{{"/SSH~1", "/.ssh"},
                                                            {"/ENV~1", "/.env"},
                                                            {"/LONGFO~1", "/long folder"},
                                                            {"/TOOLSL~1", "/Toolsluice"},
                                                            {"/ann/app/door", "/ann/.ssh"}};
        for (const auto& [name, real] : otherNames) {
            path.replace(name, real, Qt::CaseInsensitive);
        }
        return path.contains(u"/broken") ? std::nullopt : std::optional(path);
    };
    const auto list = [](const QString& folder, qsizetype /*maxCount*/) {
        const QMap<QString, QStringList> folders{{"C:/Users/ann/app", {".env", "a.txt", "src"}},
                                                 {"C:/Users/ann/.ssh", {"config"}}};
        return folders.value(effects::lexicalPath(folder));
    };
    return {.syntax = {System::Windows, shell},
            .home = "C:/Users/ann",
            .resolvePath = resolve,
            .listFolder = list};
}

inline effects::Environment macComputer() {
    const auto resolve = [](const QString& path) {
        return std::optional(path.startsWith(u"/etc") ? "/private" + path : path);
    };
    return {.syntax = {System::MacOs}, .home = "/Users/ann", .resolvePath = resolve};
}

} // namespace toolsluice::test
