#include "core/platform/file_lock.h"

#include <QDeadlineTimer>
#include <QFile>
#include <QThread>

#include <sys/file.h>

#include <cerrno>

namespace toolsluice::platform {

Result<> lockExclusively(QFile& file, std::chrono::seconds timeout) {
    if (!file.open(QIODevice::ReadWrite, QFile::ReadOwner | QFile::WriteOwner)) {
        return failure(QString("Cannot write %1: %2.").arg(file.fileName(), file.errorString()));
    }
    const QDeadlineTimer deadline(timeout);
    while (::flock(file.handle(), LOCK_EX | LOCK_NB) != 0) {
        if ((errno != EWOULDBLOCK && errno != EINTR) || deadline.hasExpired()) {
            const QString cause = errno == EWOULDBLOCK ? "another process holds it" : qt_error_string(errno);
            return failure(QString("Cannot lock %1: %2.").arg(file.fileName(), cause));
        }
        QThread::msleep(2);
    }
    return {};
}

} // namespace toolsluice::platform
