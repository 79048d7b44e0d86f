#pragma once

#include "core/base/result.h"

#include <QByteArray>
#include <QUrl>

#include <functional>

class QObject;

namespace toolsluice::mcp {

/// A server's 401, or its 403 with a WWW-Authenticate header.
struct Challenge {
    int status = 401;
    /// The WWW-Authenticate header. May be empty.
    QByteArray header;
    /// The bearer token that the request carried. Empty for none.
    QByteArray refusedToken;
    /// Whether that token came from renew(), in which case renewing again would not help.
    bool followsRenewal = false;
};

/// The OAuth tokens of remote servers, by the server's URL. It never opens a browser.
/// Each handler is called once, from the event loop of `receiver`'s thread, unless `receiver` is destroyed
/// first.
class TokenSource {
public:
    /// An error is a sentence for the user, and holds no secret.
    using Handler = std::function<void(const Result<QByteArray>&)>;

    virtual ~TokenSource() = default;

    /// The bearer token for the next request, or an empty one if nobody has signed in. Cheap.
    virtual void token(const QUrl& server, QObject* receiver, Handler handler) = 0;

    /// A new token to repeat the refused request with. The error says how to sign in, if that is needed.
    virtual void renew(const QUrl& server, const Challenge& challenge, QObject* receiver,
                       Handler handler) = 0;
};

} // namespace toolsluice::mcp
