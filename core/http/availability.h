#pragma once

#include <QString>

#include <optional>

namespace toolsluice::http {

/// Why this build cannot serve HTTP: its Qt has no HttpServer, as one that is cross-built from Debian.
std::optional<QString> whyNoServer();

} // namespace toolsluice::http
