#include "core/base/text.h"
#include "core/platform/diagnostics.h"
#include "core/store/secrets/keychain.h"

#include <QCoreApplication>
#include <QEventLoop>

#include <qt6keychain/keychain.h>

#include <iostream>
#include <iterator>

namespace {

using toolsluice::store::KeychainExit;

constexpr const char* service = "Toolsluice";

KeychainExit perform(QKeychain::Job& job, const QString& id) {
    QEventLoop loop;
    QObject::connect(&job, &QKeychain::Job::finished, &loop, &QEventLoop::quit);
    job.setAutoDelete(false);
    job.setKey(id);
    job.start();
    loop.exec();
    if (job.error() == QKeychain::NoError) {
        return KeychainExit::Done;
    }
    std::cerr << job.errorString().simplified().toStdString() << '\n';
    switch (job.error()) {
    case QKeychain::EntryNotFound:
        return KeychainExit::NotFound;
    case QKeychain::AccessDenied:
    case QKeychain::AccessDeniedByUser:
        return KeychainExit::Locked;
    default:
        return KeychainExit::Absent;
    }
}

KeychainExit perform(const QString& action, const QString& id) {
    if (action == "read") {
        QKeychain::ReadPasswordJob job(service);
        const KeychainExit exit = perform(job, id);
        std::cout << job.textData().toStdString();
        return exit;
    }
    if (action == "write") {
        QKeychain::WritePasswordJob job(service);
        job.setTextData(toolsluice::toQString(std::string(std::istreambuf_iterator<char>(std::cin), {})));
        return perform(job, id);
    }
    if (action == "remove") {
        QKeychain::DeletePasswordJob job(service);
        return perform(job, id);
    }
    std::cerr << "This program is Toolsluice's way to the system keychain. Run 'toolsluice' instead.\n";
    return KeychainExit::Failure;
}

} // namespace

int main(int argc, char** argv) {
    toolsluice::platform::exitOnUncaughtException();
    const QCoreApplication application(argc, argv);
    const QStringList arguments = QCoreApplication::arguments();
    return static_cast<int>(perform(arguments.size() == 3 ? arguments[1] : QString(), arguments.value(2)));
}
