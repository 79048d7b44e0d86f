#include "core/sandbox/package_fetch.h"

#include "core/sandbox/files/path_names.h"

#include <QDir>

namespace toolsluice::sandbox {

PackageFetch::PackageFetch(Download download)
    : m_download(std::move(download)), m_lock(m_download.folder + ".lock") {
    m_lock.setStaleLockTime(0);
    connect(&m_child, &platform::ChildProcess::outputReceived, this, &PackageFetch::keepOutput);
    connect(&m_child, &platform::ChildProcess::errorOutputReceived, this, &PackageFetch::keepOutput);
    connect(&m_child, &platform::ChildProcess::finished, this, [this](const platform::ChildExit& exit) {
        keepOutput(exit.lastOutput + exit.lastErrorOutput);
        const Result<> outcome = outcomeOf(exit);
        m_sandbox.reset();
        QDir(m_scratch).removeRecursively();
        m_lock.unlock();
        emit finished(outcome ? std::nullopt : std::optional(outcome.error()));
    });
}

void PackageFetch::start() {
    if (const Result<platform::Launch> launch = prepare()) {
        m_child.start(*launch);
        m_child.closeInput();
    } else {
        QTimer::singleShot(0, this, [this, error = launch.error()] { emit finished(error); });
    }
}

Result<platform::Launch> PackageFetch::prepare() {
    if (const Result<> made = platform::makePrivateFolder(parentOf(m_download.folder)); !made) {
        return failure(made.error());
    }
    m_scratch = m_download.folder + ".partial";
    if (!m_lock.tryLock(0)) {
        m_temporary = std::make_unique<QTemporaryDir>(m_download.folder + "-XXXXXX");
        if (!m_temporary->isValid()) {
            return failure(QString("Cannot make a folder for %1 (%2).")
                               .arg(m_download.name, m_temporary->errorString()));
        }
        m_scratch = m_temporary->path();
    }
    // npx would take a package that was half installed for a whole one. An install script may have left
    // links.
    const QString installed = QFileInfo(m_scratch).canonicalFilePath() + "/package/npm/_npx";
    if (QFileInfo(installed).canonicalFilePath() == installed) {
        QDir(installed).removeRecursively();
    }
    m_sandbox = std::make_unique<Sandbox>(m_download.planIn(m_scratch));
    connect(m_sandbox.get(), &Sandbox::hostRefused, this,
            [this](const Refusal& refusal) { m_refusal = refusal; });
    return m_sandbox->prepare();
}

void PackageFetch::keepOutput(const QByteArray& bytes) {
    if (!bytes.isEmpty()) {
        m_output.append(bytes);
        emit outputReceived(bytes);
    }
}

Result<> PackageFetch::outcomeOf(const platform::ChildExit& exit) {
    if (exit.kind == platform::ChildExit::Kind::NeverStarted) {
        return failure(exit.detail);
    }
    if (const std::optional<QString> cause = m_sandbox->whyNotStarted(recentOutput())) {
        return failure(*cause);
    }
    if (exit.kind != platform::ChildExit::Kind::Exited || exit.code != 0) {
        return failure(QString("%1 could not be fetched for the sandbox. %2")
                           .arg(m_download.name, m_refusal
                                                     ? m_refusal->message()
                                                     : "The fetch sees none of your files or sign-ins."));
    }
    // Another gateway may have been faster.
    if (!QDir().rename(m_scratch + "/package", m_download.folder) && !QFileInfo::exists(m_download.folder)) {
        return failure(QString("Cannot store %1 in %2.").arg(m_download.name, m_download.folder));
    }
    return {};
}

} // namespace toolsluice::sandbox
