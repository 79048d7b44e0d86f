#include "core/web/address_scope.h"

#include <algorithm>

namespace toolsluice::web {

namespace {

bool isInAny(const QHostAddress& address, const QStringList& subnets) {
    return std::ranges::any_of(subnets, [&](const QString& subnet) {
        return address.isInSubnet(QHostAddress::parseSubnet(subnet));
    });
}

/// The IPv4 address that a mapped or NAT64 address leads to, else `address`.
QHostAddress unwrapped(const QHostAddress& address) {
    if (!isInAny(address, {"::ffff:0:0/96", "64:ff9b::/96"})) {
        return address;
    }
    const Q_IPV6ADDR bytes = address.toIPv6Address();
    quint32 number = 0;
    for (int index = 12; index < 16; ++index) {
        number = (number << 8U) | bytes[index];
    }
    return QHostAddress(number);
}

} // namespace

AddressScope scopeOf(const QHostAddress& address) {
    const QHostAddress plain = unwrapped(address);
    if (isInAny(plain, {"127.0.0.0/8", "0.0.0.0/8", "::/127"})) {
        return AddressScope::Loopback;
    }
    if (isInAny(plain, {"169.254.0.0/16", "fe80::/10"})) {
        return AddressScope::LinkLocal;
    }
    const bool isPrivate =
        isInAny(plain, {"10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "100.64.0.0/10", "192.0.0.0/24",
                        "198.18.0.0/15", "224.0.0.0/3", "fc00::/7", "fec0::/10", "ff00::/8"});
    return isPrivate ? AddressScope::Private : AddressScope::Public;
}

} // namespace toolsluice::web
