#include "core/mcp/oauth/address_guard.h"

#include "core/web/message.h"

#include <QHostInfo>

#include <algorithm>

namespace toolsluice::mcp::oauth {

namespace {

using web::AddressScope;

/// Never empty. A name that only a proxy can look up counts as public.
QList<AddressScope> scopesOf(const QString& host) {
    if (host == "localhost") {
        return {AddressScope::Loopback};
    }
    if (const QHostAddress literal(host); !literal.isNull()) {
        return {web::scopeOf(literal)};
    }
    QList<AddressScope> scopes;
    for (const QHostAddress& address : QHostInfo::fromName(host).addresses()) {
        scopes << web::scopeOf(address);
    }
    return scopes.isEmpty() ? QList<AddressScope>{AddressScope::Public} : scopes;
}

} // namespace

// The most public scope counts, so that a server gains nothing by also resolving to a private address.
AddressGuard::AddressGuard(const QUrl& server) : m_server(std::ranges::min(scopesOf(server.host()))) {}

bool AddressGuard::allows(AddressScope target) const {
    return target == AddressScope::Public || target == m_server ||
           (target == AddressScope::Private && m_server == AddressScope::Loopback);
}

Result<> AddressGuard::check(const QUrl& url) const {
    if (!web::isWebAddress(url)) {
        return failure("The sign-in names an address that is not a web address.");
    }
    const QList<AddressScope> scopes = scopesOf(url.host());
    if (!std::ranges::all_of(scopes, [this](AddressScope reach) { return allows(reach); })) {
        return failure(QString("The sign-in leads to %1, a private address that this server may not name.")
                           .arg(web::originOf(url)));
    }
    if (url.scheme() == "http" && scopes.contains(AddressScope::Public)) {
        return failure(QString("A sign-in needs HTTPS, and %1 does not use it.").arg(web::originOf(url)));
    }
    return {};
}

} // namespace toolsluice::mcp::oauth
