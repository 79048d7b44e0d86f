// The Credential Manager. An entry holds only 2,560 bytes, so a longer secret goes on in further entries. The
// first entry's comment names them, and it is written last, so that a secret is replaced all at once.

#include "app/keychain/vault.h"

#include "core/base/windows/win32.h"

#include <QUuid>

#include <wincred.h>

#include <algorithm>

namespace toolsluice::vault {

namespace {

using store::KeychainExit;

constexpr qsizetype partBytes = 2560;

struct Entry {
    QByteArray bytes;
    /// The names of the further entries start with a mark of their own. This is that, and their number.
    QString comment;
};

QString nameOf(const QString& id) {
    return QString(service) + '/' + id;
}

QStringList furtherNames(const QString& id, const QString& comment) {
    QStringList names;
    for (int part = 1; part <= comment.section(' ', 1).toInt(); ++part) {
        names << nameOf(id) + '/' + comment.section(' ', 0, 0) + '/' + QString::number(part);
    }
    return names;
}

Outcome outcomeOf(DWORD error) {
    // A session without a profile, as over SSH with a key, has no credentials.
    const KeychainExit exit = error == ERROR_NOT_FOUND               ? KeychainExit::NotFound
                              : error == ERROR_NO_SUCH_LOGON_SESSION ? KeychainExit::Absent
                                                                     : KeychainExit::Failure;
    return error == 0 ? Outcome() : Outcome{exit, win32::errorText(error).toUtf8()};
}

tl::expected<Entry, DWORD> readEntry(const QString& name) {
    const std::wstring target = name.toStdWString();
    CREDENTIALW* found = nullptr;
    if (CredReadW(target.c_str(), CRED_TYPE_GENERIC, 0, &found) == 0) {
        return tl::unexpected(GetLastError());
    }
    const std::unique_ptr<void, decltype(&CredFree)> owned(found, CredFree);
    return Entry{{reinterpret_cast<const char*>(found->CredentialBlob), found->CredentialBlobSize},
                 QString::fromWCharArray(found->Comment)};
}

DWORD writeEntry(const QString& name, Entry entry) {
    std::wstring target = name.toStdWString();
    std::wstring comment = entry.comment.toStdWString();
    std::wstring user = QString(service).toStdWString();
    CREDENTIALW credential{.Type = CRED_TYPE_GENERIC,
                           .TargetName = target.data(),
                           .Comment = comment.data(),
                           .CredentialBlobSize = static_cast<DWORD>(entry.bytes.size()),
                           .CredentialBlob = reinterpret_cast<BYTE*>(entry.bytes.data()),
                           .Persist = CRED_PERSIST_LOCAL_MACHINE,
                           .UserName = user.data()};
    return CredWriteW(&credential, 0) != 0 ? 0 : GetLastError();
}

DWORD removeEntry(const QString& name) {
    const std::wstring target = name.toStdWString();
    return CredDeleteW(target.c_str(), CRED_TYPE_GENERIC, 0) != 0 ? 0 : GetLastError();
}

QStringList storedFurtherNames(const QString& id) {
    return furtherNames(id, readEntry(nameOf(id)).value_or(Entry()).comment);
}

} // namespace

Outcome read(const QString& id) {
    const auto first = readEntry(nameOf(id));
    if (!first) {
        return outcomeOf(first.error());
    }
    QByteArray secret = first->bytes;
    for (const QString& name : furtherNames(id, first->comment)) {
        const auto part = readEntry(name);
        if (!part) {
            return outcomeOf(part.error());
        }
        secret += part->bytes;
    }
    return {.text = secret};
}

Outcome write(const QString& id, const QByteArray& secret) {
    const QStringList replaced = storedFurtherNames(id);
    const qsizetype count = std::max<qsizetype>(secret.size() - 1, 0) / partBytes;
    const QString comment =
        count == 0 ? QString() : QUuid::createUuid().toString(QUuid::Id128) + ' ' + QString::number(count);
    const QStringList added = furtherNames(id, comment);
    DWORD error = 0;
    for (qsizetype part = count; part >= 0 && error == 0; --part) {
        const QByteArray bytes = secret.mid(part * partBytes, partBytes);
        error = part == 0 ? writeEntry(nameOf(id), {bytes, comment}) : writeEntry(added[part - 1], {bytes});
    }
    std::ranges::for_each(error == 0 ? replaced : added, removeEntry);
    return outcomeOf(error);
}

Outcome remove(const QString& id) {
    std::ranges::for_each(storedFurtherNames(id), removeEntry);
    return outcomeOf(removeEntry(nameOf(id)));
}

} // namespace toolsluice::vault
