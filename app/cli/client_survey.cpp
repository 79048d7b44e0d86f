#include "app/cli/client_survey.h"

#include "app/cli/source.h"

#include <QDir>

namespace toolsluice::cli {

Result<ClientSurvey> surveyClients(const Invocation& invocation) {
    const store::Home home = homeOf(invocation);
    const Result<store::Config> config = store::readConfig(home);
    if (!config) {
        return failure(config.error());
    }
    ClientSurvey survey{clients::currentSetting(home, *config)};
    for (const QString& path : invocation.options.value("project") + invocation.options.value("file")) {
        survey.chosenPaths << QDir::cleanPath(QFileInfo(path).absoluteFilePath());
    }
    survey.setting.places.added << survey.chosenPaths;
    survey.files = clients::survey(survey.setting, *config);
    if (invocation.has("file")) {
        std::erase_if(survey.files, [&](const clients::FoundFile& found) {
            return !survey.chosenPaths.contains(found.file.path) &&
                   !survey.chosenPaths.contains(found.file.projectFolder);
        });
    }
    if (invocation.operands.isEmpty()) {
        return survey;
    }
    return clients::findClient(invocation.operands.first()).map([&](const clients::Client* client) {
        std::erase_if(survey.files,
                      [&](const clients::FoundFile& found) { return found.file.client != client; });
        return survey;
    });
}

Command clientsCommand(const QString& verb, const QString& summary, const QCommandLineOption& flag) {
    QStringList ids;
    for (const clients::Client& client : clients::knownClients()) {
        ids << client.id;
    }
    return {.name = "clients " + verb,
            .usage = QString("[--%1] [--project DIR]... [--file FILE]... [CLIENT]").arg(flag.names().first()),
            .summary = summary,
            .details = "CLIENT is one of " + ids.join(", ") + ".\nNo local server is started.",
            .options = {flag,
                        {"project", "Also look in this project folder.", "DIR"},
                        {"file", "Take only this config file, even if git tracks it.", "FILE"}},
            .optionalOperands = 1};
}

} // namespace toolsluice::cli
