#include "app/keychain/vault.h"
#include "core/platform/diagnostics.h"
#include "core/platform/standard_streams.h"

#include <QCoreApplication>

#include <iostream>
#include <iterator>

namespace {

using namespace toolsluice;

vault::Outcome perform(const QString& action, const QString& id) {
    if (action == "read") {
        return vault::read(id);
    }
    if (action == "write") {
        return vault::write(id, QByteArray::fromStdString({std::istreambuf_iterator<char>(std::cin), {}}));
    }
    if (action == "remove") {
        return vault::remove(id);
    }
    return {store::KeychainExit::Failure,
            "This program is Toolsluice's way to the system keychain. Run 'toolsluice' instead."};
}

} // namespace

int main(int argc, char** argv) {
    platform::exitOnUncaughtException();
    const QStringList arguments = platform::beginCommand(argc, argv);
    const QCoreApplication application(argc, argv);
    const vault::Outcome outcome =
        perform(arguments.size() == 2 ? arguments[0] : QString(), arguments.value(1));
    if (outcome.exit == store::KeychainExit::Done) {
        std::cout << outcome.text.toStdString();
    } else {
        platform::writeLineToStderr(outcome.text);
    }
    return static_cast<int>(outcome.exit);
}
