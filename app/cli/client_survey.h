#pragma once

#include "app/cli/command.h"
#include "core/clients/survey.h"

// What the `clients` commands share.
namespace toolsluice::cli {

struct ClientSurvey {
    clients::Setting setting;
    std::vector<clients::FoundFile> files;
    /// Given on the command line.
    QStringList chosenPaths;
};

/// The config files that --project, --file and CLIENT select.
Result<ClientSurvey> surveyClients(const Invocation& invocation);

/// `clients VERB` with those options and `flag`, and nothing to run yet.
Command clientsCommand(const QString& verb, const QString& summary, const QCommandLineOption& flag);

} // namespace toolsluice::cli
