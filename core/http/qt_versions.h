#pragma once

#include "core/http/message.h"

#include <QHttpServer>
#include <QLibraryInfo>
#include <QVersionNumber>

// What differs in QtHttpServer between Qt 6.4 and 6.8. Only a template can drop the branch for the other one.
namespace toolsluice::http {

/// Sends every request to `dispatch`, which takes the request and a reference to its responder.
template <typename HttpServer, typename Dispatch>
void setCatchAll(HttpServer& server, Dispatch dispatch) {
    if constexpr (requires { server.setMissingHandler(&server, dispatch); }) {
        server.setMissingHandler(&server, dispatch);
    } else {
        server.setMissingHandler(
            [dispatch](const QHttpServerRequest& request, QHttpServerResponder&& responder) {
                dispatch(request, responder);
            });
    }
}

template <typename ParsedRequest>
Headers headersOf(const ParsedRequest& request) {
    if constexpr (requires { request.headers().toListOfPairs(); }) {
        return request.headers().toListOfPairs();
    } else {
        return request.headers();
    }
}

inline bool qtSendsContinue() {
    return QLibraryInfo::version() >= QVersionNumber(6, 5);
}

} // namespace toolsluice::http
