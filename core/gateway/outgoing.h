#pragma once

#include <QByteArray>

#include <optional>

namespace toolsluice::gateway {

/// A front's own number for one thing that a client sent, such as a POST. What answers it carries it back.
using Exchange = quint64;

/// A message for the client.
struct Outgoing {
    enum class Kind {
        /// The response to the exchange's request, or the array that answers its batch. Ends the exchange.
        Reply,
        /// An error response to a message that was malformed, or whose id is in use. Ends the exchange.
        Refusal,
        /// A notification on the exchange's open request: its progress, or an event of its subscription.
        Related,
        /// A notification that names no open request.
        Notification,
        /// A request of the server's, or a question of the gateway's, which names no open request either.
        ServerRequest,
    };

    Kind kind = Kind::Notification;
    /// One line of JSON, with no line feed.
    QByteArray bytes;
    /// Of a Reply, a Refusal or a Related.
    Exchange exchange = 0;
    /// Of an error response.
    std::optional<int> errorCode;
};

} // namespace toolsluice::gateway
