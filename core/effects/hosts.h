#pragma once

#include "core/base/result.h"
#include "core/effects/effect.h"

namespace toolsluice::effects {

/// Returns the host in lower case and Punycode, without a final dot; or nothing if URL parsers disagree on
/// it.
std::optional<QString> canonicalHost(QString host);

/// The host of a plain http(s) URL, with no user name, white space or backslash anywhere.
std::optional<QString> hostOfPlainUrl(const QString& url);

/// A host as a policy lists it, such as "example.com" or "*.example.com", in the form that is compared.
Result<QString> parseHostPattern(const QString& text);

bool startsLikeWebUrl(QStringView text);

/// The hosts that a URL, or a host with an optional port and path, may reach. A path alone reaches none.
/// Where parsers disagree, each reading is an unclear effect.
Effects readHosts(const QString& url);

} // namespace toolsluice::effects
