#include "core/base/text.h"
#include "core/policy/operators/operator.h"

#include <QRegularExpression>
#include <QUrl>

#include <algorithm>

namespace toolsluice::policy {

namespace {

/// Returns the host in lower case and Punycode, without a final dot; or nothing if URL parsers disagree on
/// it.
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

std::optional<QString> hostOfUrl(const QString& url) {
    static const QRegularExpression start(
        R"(\A[hH][tT][tT][pP][sS]?://(\[[^\]/?#@]*+\]|[^:/?#@\[]++)(?::[0-9]*+)?(?:[/?#]|\z))");
    const auto isForbidden = [](QChar each) {
        return each == '\\' || each.isSpace() || each.category() == QChar::Other_Control;
    };
    if (std::ranges::any_of(url, isForbidden)) {
        return std::nullopt;
    }
    const QRegularExpressionMatch match = start.match(url);
    constexpr qsizetype maxHostLength = 1024;
    if (!match.hasMatch() || match.capturedLength(1) > maxHostLength) {
        return std::nullopt;
    }
    return canonicalHost(match.captured(1));
}

Result<QString> normaliseHost(const QString& host) {
    const QString wildcard = host.startsWith("*.") ? "*." : "";
    if (const auto canonical = canonicalHost(host.mid(wildcard.size()))) {
        return wildcard + *canonical;
    }
    const auto meant = hostOfUrl(host.contains("://") ? host : "http://" + host);
    return failure(QString(R"("%1" is not a host. )").arg(shortened(host, 80)) +
                   (meant ? QString(R"(Did you mean "%1"?)").arg(*meant)
                          : QString(R"(Write it like "example.com" or "*.example.com".)")));
}

Outcome testHostIn(const QString& url, const QStringList& hosts) {
    const std::optional<QString> host = hostOfUrl(url);
    if (!host) {
        return unclear(
            "must be a string that holds a plain http(s) URL, with no user name, space or backslash");
    }
    return clearly(std::ranges::any_of(hosts, [&](const QString& listed) {
        return listed.startsWith('*') ? host->endsWith(QStringView(listed).mid(1)) : *host == listed;
    }));
}

Result<ValueTest> compileHostIn(const Condition& condition) {
    return normalisedItems(*condition.value, normaliseHost).map([](const QStringList& items) -> ValueTest {
        return [items](const Json& value, const PathResolver&) {
            return testHostIn(value.get<QString>(), items);
        };
    });
}

/// An IPv6 address is listed in brackets.
std::optional<QString> hostItemFor(const QString& url) {
    const std::optional<QString> host = hostOfUrl(url);
    return host && host->contains(':') && !host->startsWith('[') ? '[' + *host + ']' : host;
}

std::optional<SharedJson> coverHosts(const Json& values) {
    const std::optional<QStringList> items = itemsCovering(values, hostItemFor);
    return items ? std::optional(SharedJson(Json(*items))) : std::nullopt;
}

} // namespace

OperatorSpec hostInSpec() {
    return {.name = "host_in",
            .argument = ArgumentKind::FreeText,
            .operand = {OperandKind::Texts, "host", "hosts"},
            .phrase = {"is a URL on", "must be a URL on"},
            .listSeparator = " or ",
            .menuPosition = 41,
            .compile = compileHostIn,
            .cover = coverHosts,
            .widen = widenList};
}

} // namespace toolsluice::policy
