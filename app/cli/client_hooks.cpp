#include "app/cli/client_hooks.h"

#include "app/cli/output.h"
#include "core/json/json.h"

#include <QDateTime>
#include <QFileInfo>

namespace toolsluice::cli {

namespace {

QString lastRunText(const clients::FoundHook& hook) {
    if (hook.lastRun) {
        return "last ran " + localTime(*hook.lastRun).toString("yyyy-MM-dd HH:mm:ss");
    }
    return hook.isInstalled() ? "has not run yet"
                              : "Its own tools are not judged. See 'clients protect --built-in'.";
}

void reportHookChange(clients::Action action, const store::Home& home, const clients::HookChange& change,
                      bool isDryRun) {
    const clients::FoundHook& hook = change.hook;
    const bool protects = action == clients::Action::Protect;
    const QStringList verbs = !protects                 ? QStringList{"Removed", "Would remove"}
                              : change.before.isEmpty() ? QStringList{"Installed", "Would install"}
                                                        : QStringList{"Updated", "Would update"};
    printText(visibleText(
        QString("%1 the hook for %2 %3 %4")
            .arg(verbs.at(isDryRun ? 1 : 0), hook.client->name, protects ? "in" : "from", hook.path)));
    if (isDryRun) {
        printPrefixed("- ", change.before);
        printPrefixed("+ ", change.after);
    } else {
        const QString backups = clients::backupFolder(home, hook.path);
        printPrefixed("  ",
                      (protects ? hook.toDo : QString("Restart each running %1.").arg(hook.client->name)) +
                          (QFileInfo::exists(backups) ? QString(" The backup is in %1.").arg(backups) : ""));
    }
    if (!change.warning.isEmpty()) {
        printDiagnostic(change.warning);
    }
}

std::vector<const clients::Client*> clientsToChange(clients::Action action, const clients::Setting& setting,
                                                    const HookChoice& choice) {
    std::vector<const clients::Client*> chosen;
    if (action == clients::Action::Restore && choice.client == nullptr && choice.files.isEmpty()) {
        // A hook may be in a folder that only a variable leads to, where the client is not seen from here.
        for (const clients::Client& client : clients::knownClients()) {
            if (client.hook) {
                chosen.push_back(&client);
            }
        }
    } else {
        std::ranges::transform(chosenHooks(setting, choice), std::back_inserter(chosen),
                               &clients::FoundHook::client);
    }
    return chosen;
}

} // namespace

std::vector<clients::FoundHook> chosenHooks(const clients::Setting& setting, const HookChoice& choice) {
    const store::Config config = store::readConfig(setting.home).value_or(store::Config());
    std::vector<clients::FoundHook> hooks;
    if (choice.client == nullptr) {
        hooks = clients::surveyHooks(setting, config);
    } else if (choice.client->hook) {
        hooks.push_back(clients::findHook(setting, config, *choice.client));
    }
    std::erase_if(hooks, [&](const clients::FoundHook& hook) {
        return !choice.files.isEmpty() && std::ranges::none_of(choice.files, [&](const QString& file) {
            return file == hook.path || (QFileInfo::exists(file) && QFileInfo(file) == QFileInfo(hook.path));
        });
    });
    return hooks;
}

Json hookListingOf(const std::vector<clients::FoundHook>& hooks) {
    Json listing = Json::array();
    for (const clients::FoundHook& hook : hooks) {
        listing.push_back(
            {{"client", hook.client->id},
             {"name", hook.client->name},
             {"file", hook.path},
             {"status", clients::nameOf(hook.status)},
             {"last_run",
              hook.lastRun ? Json(localTime(*hook.lastRun).toUTC().toString(Qt::ISODateWithMs)) : Json()},
             {"to_do", hook.toDo.isEmpty() ? Json() : Json(hook.toDo)},
             {"problem", hook.problem ? Json(hook.problem->message) : Json()}});
    }
    return listing;
}

void printHookListing(const std::vector<clients::FoundHook>& hooks) {
    for (const clients::FoundHook& hook : hooks) {
        printText(visibleText(hook.client->name + " hook  " + hook.path));
        std::vector<QStringList> rows{{"  " + clients::nameOf(hook.status), lastRunText(hook)}};
        if (!hook.toDo.isEmpty()) {
            rows.push_back({"", hook.toDo});
        }
        printTable(rows);
        if (hook.problem) {
            printDiagnostic(hook.problem->message);
        }
    }
}

HookTally changeHooks(clients::Action action, const clients::Setting& setting, const HookChoice& choice,
                      bool isDryRun) {
    const bool protects = action == clients::Action::Protect;
    const std::vector<const clients::Client*> chosen = clientsToChange(action, setting, choice);
    if (protects && chosen.empty()) {
        printDiagnostic(choice.files.isEmpty()
                            ? "No client that takes a hook was found. Name one of: " +
                                  clients::idsOfClientsWithHook().join(", ") + '.'
                            : "No hook was installed, since none belongs in the files that --file names.");
    }
    HookTally tally;
    for (const clients::Client* client : chosen) {
        const Result<clients::HookChange> change =
            (isDryRun ? clients::previewHook : clients::performHook)(action, setting, *client);
        if (!change) {
            printDiagnostic(
                QString("The hook for %1 was not %2. %3")
                    .arg(client->name, protects ? "installed" : "removed", change.error().message));
            ++tally.failed;
        } else if (change->changesFile()) {
            reportHookChange(action, setting.home, *change, isDryRun);
            ++tally.changed;
        } else if (protects && change->hook.status != clients::HookStatus::Installed) {
            printDiagnostic(QString("The hook for %1 is installed, but does not run. %2")
                                .arg(client->name, change->hook.toDo));
        }
    }
    return tally;
}

} // namespace toolsluice::cli
