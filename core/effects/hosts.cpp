#include "core/effects/hosts.h"

#include "core/base/text.h"

#include <QHostAddress>
#include <QRegularExpression>
#include <QUrl>

#include <algorithm>

namespace toolsluice::effects {

namespace {

constexpr qsizetype maxHostLength = 1024;

bool isForbiddenInUrl(QChar each) {
    return each == '\\' || each.isSpace() || each.category() == QChar::Other_Control;
}

/// The host that a lenient client would reach, such as 127.0.0.1 for 0x7f.1 or [::ffff:7f00:1].
QString likelyHost(const QString& written) {
    // A zone, as in [fe80::1%eth0], is no part of the address.
    QString host = written.startsWith('[') ? written.section('%', 0, 0).remove('[').remove(']')
                                           : QUrl::fromPercentEncoding(written.toUtf8());
    host = host.normalized(QString::NormalizationForm_KC).toLower().replace(u'。', '.');
    host.removeIf(
        [](QChar each) { return isForbiddenInUrl(each) || each.category() == QChar::Other_Format; });
    while (host.endsWith('.')) {
        host.chop(1);
    }
    if (const QHostAddress address(host); !address.isNull()) {
        bool isV4 = false;
        const quint32 v4 = address.toIPv4Address(&isV4);
        return isV4 ? QHostAddress(v4).toString() : address.toString();
    }
    return canonicalHost(host).value_or(host);
}

/// `authority` has no user name.
Effect hostIn(const QString& authority, QString unclear) {
    static const QRegularExpression port(R"(:[0-9]*\z)");
    const QString written = QString(authority).remove(port);
    const bool isWellFormed = written.startsWith('[') || !written.contains(':');
    const std::optional<QString> host = isWellFormed ? canonicalHost(written) : std::nullopt;
    if (!host && unclear.isEmpty()) {
        unclear = "its host is not plainly written";
    }
    const QString name = isWellFormed ? written : written.section(':', 0, 0);
    return {.kind = EffectKind::Host, .text = host ? *host : likelyHost(name), .unclear = unclear};
}

Effects hostsInAuthority(const QString& authority, bool isWeb, QString unclear) {
    if (authority.size() > maxHostLength) {
        return {{.kind = EffectKind::Host,
                 .text = shortened(authority, 80),
                 .unclear = "its host is over 1,024 characters long"}};
    }
    if (std::ranges::any_of(authority, isForbiddenInUrl)) {
        unclear = "its host holds a backslash, white space or a control character";
    } else if (authority.count('@') > (isWeb ? 0 : 1)) {
        unclear = "it has a user name before its host";
    }
    Effects hosts{hostIn(authority.section('@', -1), unclear)};
    // A browser ends the host at a backslash, and most libraries do not.
    if (authority.contains('\\')) {
        hosts.push_back(hostIn(authority.section('\\', 0, 0).section('@', -1), unclear));
    }
    return hosts;
}

} // namespace

std::optional<QString> canonicalHost(QString host) {
    static const QRegularExpression numeric(R"((?:\A|\.)(?:[0-9]+|0x[0-9a-f]*)\z)");
    if (host.endsWith('.')) {
        host.chop(1);
    }
    QUrl url;
    url.setHost(host, QUrl::StrictMode);
    QString canonical = url.host(QUrl::FullyEncoded);
    const bool isOddAddress = !canonical.contains(':') && canonical.contains(numeric) && canonical != host;
    if (!url.isValid() || canonical.isEmpty() || canonical.endsWith('.') || host.contains('%') ||
        isOddAddress || canonical.startsWith("::ffff:")) {
        return std::nullopt;
    }
    return canonical;
}

std::optional<QString> hostOfPlainUrl(const QString& url) {
    static const QRegularExpression start(
        R"(\A[hH][tT][tT][pP][sS]?://(\[[^\]/?#@]*+\]|[^:/?#@\[]++)(?::[0-9]*+)?(?:[/?#]|\z))");
    if (std::ranges::any_of(url, isForbiddenInUrl)) {
        return std::nullopt;
    }
    const QRegularExpressionMatch match = start.match(url);
    if (!match.hasMatch() || match.capturedLength(1) > maxHostLength) {
        return std::nullopt;
    }
    return canonicalHost(match.captured(1));
}

Result<QString> parseHostPattern(const QString& text) {
    const QString wildcard = text.startsWith("*.") ? "*." : "";
    if (const auto canonical = canonicalHost(text.mid(wildcard.size()))) {
        return wildcard + *canonical;
    }
    const auto meant = hostOfPlainUrl(text.contains("://") ? text : "http://" + text);
    return failure(QString(R"("%1" is not a host. )").arg(shortened(text, 80)) +
                   (meant ? QString(R"(Did you mean "%1"?)").arg(*meant)
                          : QString(R"(Write it like "example.com" or "*.example.com".)")));
}

bool startsLikeWebUrl(QStringView text) {
    return text.startsWith(u"http://", Qt::CaseInsensitive) ||
           text.startsWith(u"https://", Qt::CaseInsensitive);
}

Effects readHosts(const QString& url) {
    // "localhost:3000" has a port, and no scheme.
    static const QRegularExpression parts(
        R"(\A(?:([A-Za-z][A-Za-z0-9+.-]*+):(?![0-9]++(?:[/?#]|\z)))?([/\\]*+)([^/?#]*+))");
    static const QStringList webSchemes{"", "http", "https", "ws", "wss", "ftp"};
    // Browsers drop these wherever they stand.
    static const QRegularExpression dropped(R"([\t\r\n]++|\A[\x00-\x20]++)");
    const QString trimmed = url.trimmed();
    const QRegularExpressionMatch match = parts.match(QString(trimmed).remove(dropped));
    const QString scheme = match.captured(1).toLower();
    const QString slashes = match.captured(2);
    const QString authority = match.captured(3);
    const bool isPath = slashes == u"/" || authority == u"." || authority == u".." || authority.isEmpty();
    if (match.hasMatch() && ((scheme.isEmpty() && isPath) || trimmed == u"about:blank")) {
        return {};
    }
    const bool isWeb = webSchemes.contains(scheme);
    if (!match.hasMatch() || (!isWeb && slashes.isEmpty())) {
        return {{.kind = EffectKind::Host, .text = shortened(trimmed, 200), .unclear = "it names no host"}};
    }
    const bool isPlain =
        trimmed.startsWith(match.captured()) && (slashes == u"//" || (slashes.isEmpty() && scheme.isEmpty()));
    return hostsInAuthority(authority, isWeb, isPlain ? "" : "it is not a plain URL");
}

} // namespace toolsluice::effects
