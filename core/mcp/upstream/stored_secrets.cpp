#include "core/mcp/upstream/stored_secrets.h"

#include "core/detect/secrets.h"

#include <QProcessEnvironment>
#include <QRegularExpression>

namespace toolsluice::mcp {

std::optional<SecretReference> SecretReference::parse(const QString& value) {
    static const QRegularExpression shape(R"(\A\$\{(keychain|secret-file):([0-9a-f]{16})\}\z)");
    const QRegularExpressionMatch match = shape.match(value);
    if (!match.hasMatch()) {
        return std::nullopt;
    }
    return SecretReference{match.captured(1) == "keychain" ? SecretPlace::Keychain : SecretPlace::File,
                           match.captured(2)};
}

QString SecretReference::text() const {
    return (place == SecretPlace::Keychain ? "${keychain:" : "${secret-file:") + id + '}';
}

QMap<QString, QString>& sensitiveValuesOf(ServerSource& source) {
    auto* command = std::get_if<CommandSource>(&source);
    return command != nullptr ? command->environment : std::get<UrlSource>(source).headers;
}

Credentials& credentialsOf(ServerSource& source) {
    return std::visit([](auto& either) -> Credentials& { return either.credentials; }, source);
}

QList<SecretReference> secretReferencesIn(ServerSource source) {
    QList<SecretReference> references;
    for (const QString& value : std::as_const(sensitiveValuesOf(source))) {
        if (const auto reference = SecretReference::parse(value)) {
            references << *reference;
        }
    }
    return references;
}

QStringList secretValuesOf(ServerSource source) {
    const QProcessEnvironment inherited = QProcessEnvironment::systemEnvironment();
    QStringList values;
    for (const QString& name : inherited.keys()) {
        if (detect::looksSecret(name, inherited.value(name))) {
            values << inherited.value(name);
        }
    }
    if (const auto* remote = std::get_if<UrlSource>(&source)) {
        QStringList headers = remote->headers.values();
        for (const QString& variable : remote->headersFromEnvironment) {
            headers << inherited.value(variable);
        }
        // A server names a token without its scheme.
        for (const QString& header : headers) {
            values << header.section(' ', -1);
        }
        return values;
    }
    const QMap<QString, QString>& own = sensitiveValuesOf(source);
    for (auto each = own.begin(); each != own.end(); ++each) {
        if (detect::looksSecret(each.key(), each.value())) {
            values << each.value();
        }
    }
    return values;
}

} // namespace toolsluice::mcp
