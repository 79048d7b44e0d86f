#include "core/base/files.h"

#include "core/base/file_access.h"
#include "core/base/text.h"

#include <QFileInfo>
#include <QLocale>
#include <QSaveFile>
#include <QThread>

namespace toolsluice {

namespace {

bool saveOnce(QSaveFile& file, QByteArrayView content, NewFileAccess access) {
    const bool isNew = !QFileInfo::exists(file.fileName());
    // Unbuffered, because Qt 6.4 loses the cause of a flush that fails part of the way.
    bool isWritten = file.open(QIODevice::WriteOnly | QIODevice::Unbuffered) &&
                     (isNew ? access == NewFileAccess::Usual || restrictToOwner(file) : keepAccess(file));
    while (isWritten && !content.isEmpty()) {
        const qint64 count = file.write(content.data(), content.size());
        isWritten = count > 0;
        content = content.sliced(isWritten ? count : 0);
    }
    return isWritten && file.commit();
}

} // namespace

Result<QByteArray> readFile(const QString& path, qint64 maxBytes) {
    const auto cannotRead = [&](const QString& cause) {
        return failure(QString("Cannot read %1: %2.").arg(path, cause));
    };
    const auto tooLarge = [&] {
        const auto format = QLocale::DataSizeTraditionalFormat;
        return cannotRead("it is larger than " + QLocale::c().formattedDataSize(maxBytes, 0, format));
    };
    if (QFileInfo(path).isDir()) {
        return cannotRead("it is a folder");
    }
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly)) {
        return cannotRead(file.errorString());
    }
    if (file.size() > maxBytes) {
        return tooLarge();
    }
    // A pipe has no size, so the limit is checked while reading too.
    constexpr qint64 blockSize = 1 << 16;
    QByteArray content;
    for (QByteArray block = file.read(blockSize); !block.isEmpty(); block = file.read(blockSize)) {
        content += block;
        if (content.size() > maxBytes) {
            return tooLarge();
        }
    }
    if (file.error() != QFile::NoError) {
        return cannotRead(file.errorString());
    }
    return content;
}

Result<QString> readTextFile(const QString& path, qint64 maxBytes) {
    return readFile(path, maxBytes).and_then([](const QByteArray& bytes) { return decodeTextFile(bytes); });
}

Result<> writeFileAtomically(const QString& path, QByteArrayView content, NewFileAccess access) {
    // Windows replaces no file while a gateway or a virus scanner is reading it.
    constexpr int maxAttempts = 20;
    for (int attempt = 1;; ++attempt) {
        QSaveFile file(path);
        if (saveOnce(file, content, access)) {
            return {};
        }
        if (file.error() != QFile::RenameError || attempt == maxAttempts) {
            return failure(QString("Cannot write %1: %2.").arg(path, file.errorString()));
        }
        QThread::msleep(25);
    }
}

} // namespace toolsluice
