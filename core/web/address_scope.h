#pragma once

#include <QHostAddress>

namespace toolsluice::web {

/// Link-local addresses have their own scope, since cloud machines keep their credentials behind one.
enum class AddressScope { Public, Private, LinkLocal, Loopback };

AddressScope scopeOf(const QHostAddress& address);

} // namespace toolsluice::web
