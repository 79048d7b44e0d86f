#include "core/mcp/oauth/bearer_challenge.h"

#include "core/base/text.h"

#include <QHash>
#include <QRegularExpression>

namespace toolsluice::mcp::oauth {

std::optional<BearerChallenge> parseBearerChallenge(const QByteArray& header) {
    // A word alone starts a scheme; one with a value is a parameter of the last scheme.
    static const QRegularExpression item(R"re(([^\s,="]+)(\s*=\s*(?:"((?:[^"\\]++|\\.)*+)"|([^\s,]*)))?)re");
    static const QRegularExpression escape(R"(\\(.))");
    QString scheme;
    bool offersBearer = false;
    QHash<QString, QString> parameters;
    for (const QRegularExpressionMatch& match : item.globalMatch(toQString(header))) {
        const QString word = match.captured(1).toLower();
        if (match.capturedLength(2) == 0) {
            scheme = word;
            offersBearer = offersBearer || scheme == "bearer";
        } else if (scheme == "bearer" && !parameters.contains(word)) {
            parameters.insert(word, match.captured(3).replace(escape, "\\1") + match.captured(4));
        }
    }
    if (!offersBearer && !scheme.isEmpty()) {
        return std::nullopt;
    }
    return BearerChallenge{.error = parameters.value("error"),
                           .resourceMetadata = parameters.value("resource_metadata"),
                           .scopes = parameters.value("scope").split(' ', Qt::SkipEmptyParts)};
}

QStringList unionOf(const QStringList& first, const QStringList& second) {
    QStringList all = first + second;
    all.removeDuplicates();
    return all;
}

} // namespace toolsluice::mcp::oauth
