#include "core/effects/hosts.h"
#include "core/policy/operators/operator.h"

#include <algorithm>

namespace toolsluice::policy {

namespace {

Outcome testHostIn(const QString& url, const QStringList& hosts) {
    const std::optional<QString> host = effects::hostOfPlainUrl(url);
    if (!host) {
        return unclear(
            "must be a string that holds a plain http(s) URL, with no user name, space or backslash");
    }
    return clearly(std::ranges::any_of(hosts, [&](const QString& listed) {
        return listed.startsWith('*') ? host->endsWith(QStringView(listed).mid(1)) : *host == listed;
    }));
}

Result<ValueTest> compileHostIn(const Condition& condition) {
    return normalisedItems(*condition.value, effects::parseHostPattern)
        .map([](const QStringList& items) -> ValueTest {
            return [items](const Json& value, const effects::Environment&) {
                return testHostIn(value.get<QString>(), items);
            };
        });
}

/// An IPv6 address is listed in brackets.
std::optional<QString> hostItemFor(const QString& url) {
    const std::optional<QString> host = effects::hostOfPlainUrl(url);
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
            .implies = hasOnlyItemsOf,
            .shapes = [](const Json& hosts) { return shapesOfTexts(hosts); },
            .presumedRole = effects::Role::Url,
            .cover = coverHosts,
            .widen = widenList};
}

} // namespace toolsluice::policy
