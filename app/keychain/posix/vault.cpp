#include "app/keychain/vault.h"

#include "core/base/text.h"

#include <QEventLoop>

#include <qt6keychain/keychain.h>

namespace toolsluice::vault {

namespace {

using store::KeychainExit;

Outcome perform(QKeychain::Job& job, const QString& id) {
    QEventLoop loop;
    QObject::connect(&job, &QKeychain::Job::finished, &loop, &QEventLoop::quit);
    job.setAutoDelete(false);
    job.setKey(id);
    job.start();
    loop.exec();
    const QByteArray cause = job.errorString().simplified().toUtf8();
    switch (job.error()) {
    case QKeychain::NoError:
        return {};
    case QKeychain::EntryNotFound:
        return {KeychainExit::NotFound, cause};
    case QKeychain::AccessDenied:
    case QKeychain::AccessDeniedByUser:
        return {KeychainExit::Locked, cause};
    default:
        return {KeychainExit::Absent, cause};
    }
}

} // namespace

Outcome read(const QString& id) {
    QKeychain::ReadPasswordJob job(service);
    const Outcome outcome = perform(job, id);
    return outcome.exit == KeychainExit::Done ? Outcome{.text = job.textData().toUtf8()} : outcome;
}

Outcome write(const QString& id, const QByteArray& secret) {
    QKeychain::WritePasswordJob job(service);
    job.setTextData(toQString(secret));
    return perform(job, id);
}

Outcome remove(const QString& id) {
    QKeychain::DeletePasswordJob job(service);
    return perform(job, id);
}

} // namespace toolsluice::vault
