#include "core/clients/config_file.h"

#include "core/base/files.h"
#include "core/base/text.h"
#include "core/json/json_scanner.h"
#include "core/platform/file_system.h"

#include <QCryptographicHash>
#include <QDir>

namespace toolsluice::clients {

namespace {

/// ~/.claude.json also holds that app's history.
constexpr qint64 maxClientConfigBytes = qint64{64} * 1024 * 1024;
constexpr int rewriteAttempts = 5;

/// A byte order mark stays in the text as a character, so it is written back as it was.
Result<Document> documentOf(const QByteArray& bytes, const QString& path) {
    const Result<QString> text = decodeTextFile(bytes, ByteOrderMark::Keep);
    if (!text) {
        return failure(QString("%1 is not UTF-8 or UTF-16 text.").arg(path));
    }
    return Document::parse(*text, syntaxOf(path)).map_error([&](const Error& error) {
        return Error{QString("%1 cannot be read. %2").arg(path, error.message)};
    });
}

/// The scanner's next value, with only the members on the way to `keys`.
QByteArray prunedValue(JsonScanner& scanner, const std::vector<KeyPath>& keys) {
    if (std::ranges::any_of(keys, &KeyPath::isEmpty) || !scanner.enterObject()) {
        return scanner.skipValue().toByteArray();
    }
    std::map<std::string, std::vector<KeyPath>> below;
    for (const KeyPath& key : keys) {
        below[key.first().toStdString()].push_back(key.mid(1));
    }
    QByteArrayList members;
    while (scanner.nextMember()) {
        const auto wanted =
            std::ranges::find_if(below, [&](const auto& each) { return scanner.keyIs(each.first); });
        if (wanted != below.end()) {
            members << stringLiteral(toQString(wanted->first)).toUtf8() + ':' +
                           prunedValue(scanner, wanted->second);
        } else {
            scanner.skipValue();
        }
    }
    return '{' + members.join(',') + '}';
}

/// The newest first.
QStringList backupNames(const QString& folder) {
    return QDir(folder).entryList(QDir::Files | QDir::Hidden, QDir::Name | QDir::Reversed);
}

} // namespace

Result<Document> readDocument(const QString& path) {
    return readFile(path, maxClientConfigBytes).and_then([&](const QByteArray& bytes) {
        return documentOf(bytes, path);
    });
}

Result<Document> readPartOfDocument(const QString& path, const std::vector<KeyPath>& keys) {
    return readFile(path, maxClientConfigBytes).and_then([&](const QByteArray& bytes) {
        JsonScanner scanner(bytes);
        const QByteArray part = prunedValue(scanner, keys);
        return documentOf(scanner.isComplete() ? part : bytes, path);
    });
}

const Result<Document>& Documents::at(const QString& path) {
    const auto known = m_read.find(path);
    return (known != m_read.end() ? known : m_read.emplace(path, readDocument(path)).first)->second;
}

std::vector<const Node*> Documents::valuesAt(const QString& path, const KeyPath& key) {
    const Result<Document>& document = at(path);
    if (!document) {
        return {};
    }
    std::vector<const Node*> values{&document->root()};
    for (const QString& step : key) {
        for (const Node* parent : std::exchange(values, {})) {
            for (const Node& child : parent->children) {
                if (step == u"*" || child.key == step) {
                    values.push_back(&child);
                }
            }
        }
    }
    return values;
}

QString backupFolder(const store::Home& home, const QString& path) {
    const QByteArray hash =
        QCryptographicHash::hash(QFileInfo(path).absoluteFilePath().toUtf8(), QCryptographicHash::Sha256);
    return home.dataFolder() + "/backups/" + hash.toHex().first(12);
}

Result<> backUp(const store::Home& home, const QString& path, const QByteArray& bytes) {
    const QString folder = backupFolder(home, path);
    const int number = backupNames(folder).value(0).section('-', 0, 0).toInt() + 1;
    const QString name = QString::number(number).rightJustified(6, '0') + '-' + QFileInfo(path).fileName();
    return platform::makePrivateFolder(folder).and_then(
        [&] { return writeFileAtomically(folder + '/' + name, bytes, NewFileAccess::OwnerOnly); });
}

std::vector<Document> readBackups(const store::Home& home, const QString& path) {
    const QString folder = backupFolder(home, path);
    std::vector<Document> backups;
    for (const QString& name : backupNames(folder)) {
        if (Result<Document> backup = readDocument(folder + '/' + name)) {
            backups.push_back(std::move(*backup));
        }
    }
    return backups;
}

std::optional<Error> writeObstacle(const QString& path) {
    // The mode counts too, since root may write to anything.
    const QFileInfo file(QFileInfo(path).canonicalFilePath());
    if (!file.isWritable() || !file.permission(QFile::WriteOwner)) {
        return Error{QString("%1 is read-only.").arg(path)};
    }
    return std::nullopt;
}

Result<> rewriteFile(const store::Home& home, const QString& path,
                     const std::function<Result<QString>(const Document&)>& change) {
    for (int attempt = 0; attempt < rewriteAttempts; ++attempt) {
        const Result<QByteArray> before = readFile(path, maxClientConfigBytes);
        const Result<QString> text =
            before.and_then([&](const QByteArray& bytes) { return documentOf(bytes, path); })
                .and_then(change);
        if (!text) {
            return failure(text.error());
        }
        const QByteArray after = QStringEncoder(encodingOf(*before))(*text);
        if (after == *before) {
            return {};
        }
        if (const std::optional<Error> obstacle = writeObstacle(path)) {
            return failure(*obstacle);
        }
        if (Result<> backedUp = backUp(home, path, *before); !backedUp) {
            return backedUp;
        }
        if (readFile(path, maxClientConfigBytes) == before) {
            return writeFileAtomically(path, after, NewFileAccess::OwnerOnly);
        }
    }
    return failure(QString("%1 keeps changing. Close the app that writes it, and try again.").arg(path));
}

} // namespace toolsluice::clients
