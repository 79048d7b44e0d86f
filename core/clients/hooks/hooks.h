#pragma once

#include "core/clients/protect.h"

// Installing, finding and taking out the hook through which a client's own tools are judged.
namespace toolsluice::clients {

enum class HookStatus {
    NotInstalled,
    Installed,
    /// It names another program or home than ours, or was edited so that it no longer fails closed.
    Outdated,
    /// It is installed, but the client skips it until the user trusts it there.
    NeedsTrust,
    /// It is installed, but a setting in the client's own folder turns hooks off.
    SwitchedOff,
};

/// "not-installed", as `clients list --json` prints it.
QString nameOf(HookStatus status);

struct FoundHook {
    const Client* client = nullptr;
    /// The file that holds the hook, or would.
    QString path;
    HookStatus status = HookStatus::NotInstalled;
    /// Empty if it has not run since it was installed.
    std::optional<Instant> lastRun;
    /// What the user must still do for it to run, or to run everywhere. Whole sentences; may be empty.
    QString toDo;
    /// Why the file cannot be read or written. Names the file.
    std::optional<Error> problem;

    bool isInstalled() const { return status != HookStatus::NotInstalled; }

    bool operator==(const FoundHook&) const = default;
};

/// `client` must have a hook form. It need not be on this machine.
FoundHook findHook(const Setting& setting, const store::Config& config, const Client& client,
                   const LookObserver& onLook = {});
/// Those of the clients that are on this machine, in the order of the table of clients.
std::vector<FoundHook> surveyHooks(const Setting& setting, const store::Config& config,
                                   const LookObserver& onLook = {});

/// Whether the client's own folder, or one of the user's config files for it, exists.
bool isOnMachine(const Setting& setting, const Client& client, const LookObserver& onLook = {});

struct HookChange {
    /// The lines that are taken out of the file, and those that are put in. Both are empty if nothing
    /// changes.
    QString before;
    QString after;
    /// The hook as it then is.
    FoundHook hook;
    /// What else the change means for the user. Whole sentences; may be empty.
    QString warning;

    bool changesFile() const { return !before.isEmpty() || !after.isEmpty(); }
};

/// What Action::Protect or Action::Restore does to the hook. Writes nothing.
Result<HookChange> previewHook(Action action, const Setting& setting, const Client& client);
/// Performs it, after a backup. Protecting also adds the client's built-in server with the recommended
/// policy.
Result<HookChange> performHook(Action action, const Setting& setting, const Client& client);

} // namespace toolsluice::clients
