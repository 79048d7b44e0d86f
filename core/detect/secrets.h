#pragma once

#include <QStringList>

#include <string_view>
#include <vector>

class QUrl;

// Everything that is known about what a secret looks like: token shapes, labelled values and names. The
// functions differ in how much they suspect, because a false alarm costs their callers different amounts.
namespace toolsluice::detect {

struct SecretSpan {
    qsizetype start = 0;
    qsizetype length = 0;

    bool operator==(const SecretSpan&) const = default;
};

/// Whether the text holds a private key or a well-known token. The policy language documents these shapes
/// for `has_secret`, so a change to them changes decisions.
bool holdsSecret(std::string_view utf8);

/// Finds those same shapes, in order and without overlap. A private key block that never ends runs to the
/// end of the text.
std::vector<SecretSpan> findSecrets(QStringView text);

/// Replaces those shapes, names that resemble them, passwords in URLs and labelled values such as
/// `password=...`.
QString withoutSecrets(QString text, const QString& mask);

/// Whether an argument or an option of this name holds a secret.
bool isSecretName(std::string_view name);

/// Whether the word of a command line is an option such as --password, whose value is the next word.
bool isSecretOption(const QString& word);

/// Whether an environment variable belongs in the secret store, by its name or by its value.
bool looksSecret(const QString& name, const QString& value);

/// For a command's arguments or a URL that is only shown: replaces whatever might be a secret with "…".
QStringList withoutPossibleSecrets(const QStringList& words);

/// The header values and the values of the URL's query that are long enough to be keys, whatever their names.
QStringList possibleKeysIn(const QUrl& url, QStringList headerValues);

} // namespace toolsluice::detect
