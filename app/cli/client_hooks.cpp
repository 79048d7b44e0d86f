#include "app/cli/client_hooks.h"

#include "app/cli/output.h"
#include "core/json/json.h"

#include <QDateTime>

namespace toolsluice::cli {

namespace {

QString lastRunText(const clients::FoundHook& hook) {
    if (hook.lastRun) {
        return "last ran " + localTime(*hook.lastRun).toString("yyyy-MM-dd HH:mm:ss");
    }
    return hook.isInstalled() ? "has not run yet"
                              : "Its own tools are not judged. See 'clients protect --built-in'.";
}

void reportHookChange(clients::Action action, const clients::HookChange& change, bool isDryRun) {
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
        printPrefixed("  ",
                      protects ? hook.toDo : QString("Restart each running %1.").arg(hook.client->name));
    }
    if (!change.warning.isEmpty()) {
        printDiagnostic(change.warning);
    }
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
    const std::vector<clients::FoundHook> hooks = chosenHooks(setting, choice);
    if (protects && hooks.empty()) {
        printDiagnostic(choice.files.isEmpty()
                            ? "No client that takes a hook was found. Name one of: " +
                                  clients::idsOfClientsWithHook().join(", ") + '.'
                            : "No hook was installed, since none belongs in the files that --file names.");
    }
    HookTally tally;
    for (const clients::FoundHook& hook : hooks) {
        const Result<clients::HookChange> change =
            (isDryRun ? clients::previewHook : clients::performHook)(action, setting, *hook.client);
        if (!change) {
            printDiagnostic(
                QString("The hook for %1 was not %2. %3")
                    .arg(hook.client->name, protects ? "installed" : "removed", change.error().message));
            ++tally.failed;
        } else if (change->changesFile()) {
            reportHookChange(action, *change, isDryRun);
            ++tally.changed;
        } else if (protects && change->hook.status != clients::HookStatus::Installed) {
            printDiagnostic(QString("The hook for %1 is installed, but does not run. %2")
                                .arg(hook.client->name, change->hook.toDo));
        }
    }
    return tally;
}

} // namespace toolsluice::cli
