#include "tests/core/clients/hook_home.h"

#include "core/json/json.h"
#include "tests/support/registry.h"

#include <QDirIterator>

namespace toolsluice::test {

HookHome::HookHome(const QString& clientId) : client(clients::findClientWithHook(clientId).value()) {}

clients::FoundHook HookHome::find() const {
    return clients::findHook(setting(), config(), *client);
}

QString HookHome::change(clients::Action action) const {
    const Result<clients::HookChange> done = clients::performHook(action, setting(), *client);
    return done ? QString() : done.error().message;
}

void HookHome::edit(const QByteArray& from, const QByteArray& to) const {
    VERIFY_CONTAINS(contentOf(path()), from);
    scratch.write(path(), contentOf(path()).replace(from, to));
}

Json HookHome::handler() const {
    const Json item = json(contentOf(path())).at("hooks").back().back();
    return item.contains("hooks") ? item.at("hooks").back() : item;
}

QStringList HookHome::tree() const {
    QStringList found;
    QDirIterator entries(scratch.path(), QDir::AllEntries | QDir::Hidden | QDir::NoDotAndDotDot,
                         QDirIterator::Subdirectories);
    while (entries.hasNext()) {
        if (const QString entry = entries.next(); !entry.startsWith(scratch.home())) {
            found << entry + (QFileInfo(entry).isFile() ? ": " + QString::fromLatin1(contentOf(entry)) : "");
        }
    }
    found.sort();
    return found;
}

void addHookClientRows() {
    QTest::addColumn<QString>("client");
    for (const QString& id : clients::idsOfClientsWithHook()) {
        QTest::newRow(qPrintable(id)) << id;
    }
}

} // namespace toolsluice::test
