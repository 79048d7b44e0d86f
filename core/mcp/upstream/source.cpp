#include "core/mcp/upstream/source.h"

#include "core/base/text.h"
#include "core/mcp/upstream/command_line.h"

#include <QRegularExpression>

#include <array>

namespace toolsluice::mcp {

namespace {

constexpr const char* secretMask = "…";
constexpr const char* secretName =
    "[\\w-]*(?:token|key|secret|pass|pwd|auth|credential|cookie|header)[\\w-]*";

QString withSecretsMasked(QString word) {
    // Each pattern's first group is kept, and the rest of its match is masked.
    static const std::array<QRegularExpression, 6> secrets{
        // A URL's user and password, then its query and fragment.
        QRegularExpression(R"((://)\S+(?=@))"), QRegularExpression(R"((://[^\s?#]*[?#])\S+)"),
        // NAME=value, as after `docker run -e`.
        QRegularExpression(R"(((?:^|[\s=])[A-Z][A-Z0-9_]*=)[\s\S]+)"),
        QRegularExpression(QString(R"((?i)((?<![\w/@.-])%1["']?[=:]|(?<!\S)-%1\s)[\s\S]+)").arg(secretName)),
        QRegularExpression(R"((?i)(\b(?:bearer|basic)\s+)\S+)"),
        // A long run of letters and digits, or a UUID, with the prefix that vendors put before it.
        QRegularExpression(
            R"((?i)((?<![\w-]))[\w-]{0,64}?(?:(?=[a-z]*\d)[a-z\d]{20}|[\da-f]{8}-[\da-f-]{27})[\w-]*)")};
    for (const QRegularExpression& secret : secrets) {
        word.replace(secret, QString("\\1") + secretMask);
    }
    return word;
}

QString displayCommand(const CommandSource& source) {
    static const QRegularExpression secretOption(QString("(?i)^(?:-%1|(?-i)-H)$").arg(secretName));
    QStringList words{source.program};
    bool followsSecretOption = false;
    for (const QString& argument : source.arguments) {
        words << (followsSecretOption && !argument.startsWith("--") ? secretMask
                                                                    : withSecretsMasked(argument));
        followsSecretOption = secretOption.match(argument).hasMatch();
    }
    return joinCommandLine(words);
}

} // namespace

QString displayText(const ServerSource& source) {
    if (const auto* command = std::get_if<CommandSource>(&source)) {
        return visibleText(displayCommand(*command));
    }
    return visibleText(withSecretsMasked(std::get<UrlSource>(source).url.toString(QUrl::FullyEncoded)));
}

} // namespace toolsluice::mcp
