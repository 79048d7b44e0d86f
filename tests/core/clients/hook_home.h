#pragma once

#include "core/clients/hooks/hooks.h"
#include "tests/core/clients/client_home.h"

namespace toolsluice::test {

/// One client's hook in a scratch HOME.
struct HookHome : ClientHome {
    explicit HookHome(const QString& clientId);

    clients::FoundHook find() const;
    QString status() const { return clients::nameOf(find().status); }
    QString path() const { return find().path; }
    /// Returns why it failed, or nothing.
    QString change(clients::Action action) const;
    /// In the hook's file, which must hold `from`.
    void edit(const QByteArray& from, const QByteArray& to) const;
    /// The object in the hook's file that holds our command.
    Json handler() const;
    /// Every folder and file outside the Toolsluice home, the files with their content.
    QStringList tree() const;

    const clients::Client* client;
};

/// A "client" column, and a row for each that takes a hook.
void addHookClientRows();

} // namespace toolsluice::test
