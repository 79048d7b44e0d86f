#pragma once

#include <QString>

namespace toolsluice::store {
struct Config;
class Home;
} // namespace toolsluice::store

namespace toolsluice::gui {

/// Such as "policies/sandbox/default.json · used by Cursor and Claude Desktop".
QString describePolicyUse(const store::Home& home, const store::Config& config, const QString& server,
                          const QString& path);

} // namespace toolsluice::gui
