#include "core/mcp/upstream/stored_secrets.h"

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

} // namespace toolsluice::mcp
