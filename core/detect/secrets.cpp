#include "core/detect/secrets.h"

#include "core/base/text.h"

#include <QRegularExpression>
#include <QUrlQuery>

#include <re2/re2.h>

#include <algorithm>
#include <array>

namespace toolsluice::detect {

namespace {

constexpr const char* displayMask = "…";
/// This matches any name with such a word in it, so it suits only text that is shown and not kept.
constexpr const char* possibleSecretName =
    R"([\w-]*(?:token|key|secret|pass|pwd|auth|credential|cookie|header)[\w-]*)";

/// Group 1 of each pattern is the secret. They read Latin-1, so that a byte is a character.
const std::array<RE2, 2>& secretPatterns() {
    static const std::array<RE2, 2> patterns{
        RE2(R"((-----BEGIN [A-Z0-9 ]*PRIVATE KEY(?: BLOCK)?-----(?s:.*?)(?:-----END [A-Z0-9 ]*-----|\z)))",
            RE2::Latin1),
        RE2("(?:^|[^A-Za-z0-9])"
            "((?:AKIA|ASIA|gh[pousr]_|github_pat_|xox[baprs]-|[sr]k_live_|[sr]k_test_|sk-)[A-Za-z0-9_-]{16,}"
            ")",
            RE2::Latin1)};
    return patterns;
}

QString maskedForDisplay(QString word) {
    // Each pattern's first group is kept, and the rest of its match is masked.
    static const std::array<QRegularExpression, 6> secrets{
        // A URL's user and password, then its query and fragment.
        QRegularExpression(R"((://)\S+(?=@))"), QRegularExpression(R"((://[^\s?#]*[?#])\S+)"),
        // NAME=value, as after `docker run -e`.
        QRegularExpression(R"(((?:^|[\s=])[A-Z][A-Z0-9_]*=)[\s\S]+)"),
        QRegularExpression(
            QString(R"((?i)((?<![\w/@.-])%1["']?[=:]|(?<!\S)-%1\s)[\s\S]+)").arg(possibleSecretName)),
        QRegularExpression(R"((?i)(\b(?:bearer|basic)\s+)\S+)"),
        // A long run of letters and digits, or a UUID, with the prefix that vendors put before it.
        QRegularExpression(
            R"((?i)((?<![\w-]))[\w-]{0,64}?(?:(?=[a-z]*\d)[a-z\d]{20}|[\da-f]{8}-[\da-f-]{27})[\w-]*)")};
    for (const QRegularExpression& secret : secrets) {
        word.replace(secret, QString("\\1") + displayMask);
    }
    return withoutSecrets(word, displayMask);
}

} // namespace

std::vector<SecretSpan> findSecrets(QStringView text) {
    // Latin-1 has one byte for each UTF-16 unit, so offsets stay the same.
    const QByteArray bytes = text.toLatin1();
    std::vector<SecretSpan> found;
    for (const RE2& pattern : secretPatterns()) {
        re2::StringPiece rest(bytes.constData(), bytes.size());
        re2::StringPiece secret;
        while (RE2::FindAndConsume(&rest, pattern, &secret)) {
            found.push_back({secret.data() - bytes.constData(), std::ssize(secret)});
        }
    }
    std::ranges::sort(found, {}, &SecretSpan::start);

    std::vector<SecretSpan> merged;
    for (const SecretSpan& span : found) {
        if (merged.empty() || span.start >= merged.back().start + merged.back().length) {
            merged.push_back(span);
        } else {
            merged.back().length =
                std::max(merged.back().length, span.start + span.length - merged.back().start);
        }
    }
    return merged;
}

bool holdsSecret(std::string_view utf8) {
    return std::ranges::any_of(secretPatterns(), [&](const RE2& pattern) {
        return RE2::PartialMatch(re2::StringPiece(utf8.data(), utf8.size()), pattern);
    });
}

QString withoutSecrets(QString text, const QString& mask) {
    static const RE2 bearer(
        R"((?i)(\b(?:bearer|authorization["']?\s*[:=]\s*["']?(?:basic|bearer|token))\s+)[\w.~+/=-]{8,})");
    static const RE2 labelled(
        R"((?i)((?:pass(?:word|wd|phrase)|secret|token|(?:api|access|secret|private|signing|encryption)[_-]?key))"
        R"((?:["']?\s*=\s*|["']\s*:\s*|[ \t]*:[ \t]+)|)"
        R"(\s--(?:password|token|secret|api-key)\s+|\b(?:password|x-api-key):\s*)(?:"[^"]+"?|'[^']+'?|[^\s"'&;,=][^\s"'&;,]*))");
    static const RE2 urlPassword(R"((://[^\s/:@]*:)[^\s/]+@)");
    static const RE2 shaped(R"(\beyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*|\b(?:tsl_|glpat-|npm_|hf_|AIza)[\w-]{20,})");
    const std::vector<SecretSpan> spans = findSecrets(text);
    std::for_each(spans.rbegin(), spans.rend(),
                  [&](const SecretSpan& span) { text.replace(span.start, span.length, mask); });

    std::string utf8 = text.toStdString();
    const std::string labelAndMask = R"(\1)" + mask.toStdString();
    // This goes first, or the word "Bearer" would be taken for the value in "token: Bearer ...".
    RE2::GlobalReplace(&utf8, bearer, labelAndMask);
    RE2::GlobalReplace(&utf8, labelled, labelAndMask);
    RE2::GlobalReplace(&utf8, urlPassword, labelAndMask + '@');
    RE2::GlobalReplace(&utf8, shaped, mask.toStdString());
    return toQString(utf8);
}

bool isSecretName(std::string_view name) {
    static const RE2 secret(
        R"((?i)pass(word|wd|phrase|code)|secret|credential|cookie|(api|access|private|signing|encryption)[ _.-]?key|)"
        R"(authorization|connection[_-]?string|token$|(^|[ _.-])(auth|pass|jwt|otp|cvv|cvc|bearer)$)");
    static const RE2 harmless(R"((?i)(page|next|continuation|pagination|progress|sync)[_-]?token$)");
    const re2::StringPiece text(name.data(), name.size());
    return RE2::PartialMatch(text, secret) && !RE2::PartialMatch(text, harmless);
}

bool isSecretOption(const QString& word) {
    constexpr qsizetype maxNameLength = 128;
    return word.startsWith('-') && !word.contains('=') &&
           isSecretName(word.left(maxNameLength).toStdString());
}

bool looksSecret(const QString& name, const QString& value) {
    // These words are common in harmless arguments, such as max_tokens, but not in variables.
    static const QRegularExpression furtherNames(
        R"((?i)token|passw|webhook|(^|[_.-])(keys?|pass|auth|pat|jwt|dsn|bearer|headers?)($|[_.-])|_pwd$)");
    return isSecretName(name.toStdString()) || name.contains(furtherNames) ||
           withoutSecrets(value, {}) != value;
}

QStringList withoutPossibleSecrets(const QStringList& words) {
    static const QRegularExpression secretOption(QString("(?i)^(?:-%1|(?-i)-H)$").arg(possibleSecretName));
    QStringList shown;
    bool followsOption = false;
    for (const QString& word : words) {
        shown << (followsOption && !word.startsWith("--") ? displayMask : maskedForDisplay(word));
        followsOption = word.contains(secretOption) || isSecretOption(word);
    }
    return shown;
}

QStringList possibleKeysIn(const QUrl& url, QStringList headerValues) {
    constexpr qsizetype minKeyLength = 8;
    QStringList values = std::move(headerValues);
    for (const auto format : {QUrl::FullyEncoded, QUrl::FullyDecoded}) {
        for (const auto& item : QUrlQuery(url).queryItems(format)) {
            values << item.second;
        }
    }
    values.removeIf([](const QString& value) { return value.size() < minKeyLength; });
    return values;
}

} // namespace toolsluice::detect
