#pragma once

#include "core/base/result.h"
#include "core/web/address_scope.h"

#include <QUrl>

namespace toolsluice::mcp::oauth {

/// A server names the addresses of its own sign-in. This keeps it from pointing us at what only we can reach.
class AddressGuard {
public:
    /// Looks up the server's host, which may block.
    explicit AddressGuard(const QUrl& server);

    /// A public address needs HTTPS. Any other needs a server whose own address is as private. It may block.
    Result<> check(const QUrl& url) const;

private:
    bool allows(web::AddressScope target) const;

    web::AddressScope m_server;
};

} // namespace toolsluice::mcp::oauth
