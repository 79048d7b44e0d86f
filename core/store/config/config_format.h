#pragma once

#include "core/store/config/config.h"

namespace toolsluice::store {

/// Built-in servers have a table of their own, since older gateways refuse a server that has no source.
constexpr const char* builtInKey = "built_in";

constexpr int configFormat = 1;

/// Policy paths in the file are relative to the home's config folder, or absolute.
Result<Config> parseConfig(QByteArrayView bytes, const Home& home);
QByteArray writeConfig(const Config& config, const Home& home);

/// The source's keys in a server's entry.
Json sourceToJson(const mcp::ServerSource& source);

/// In the order of Appearance.
inline QStringList appearanceNames() {
    return {"system", "light", "dark"};
}

} // namespace toolsluice::store
