#pragma once

#include <QUrl>

namespace toolsluice::clients {

/// While a variable stands for its scheme, host or port, an entry's URL is no address. It then gets a
/// stand-in such as "unresolved:https://$(HOST)/mcp", which can be shown, stored and told from others, but
/// not reached.
QUrl urlOrStandIn(QString written);

} // namespace toolsluice::clients
