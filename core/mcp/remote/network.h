#pragma once

#include <QNetworkAccessManager>

#include <functional>
#include <memory>

namespace toolsluice::mcp {

bool isLoopback(const QUrl& url);
/// A whole http:// or https:// address.
bool isWebAddress(const QUrl& url);

/// Scheme, host and port: what a message may say of a URL, whose other parts can hold credentials.
QString originOf(const QUrl& url);
bool isSameOrigin(const QUrl& left, const QUrl& right);
/// The origin, and of the path only the segments that servers commonly have. Any other could be a key.
QString maskedUrl(const QUrl& url);

/// The HTTP status, or 0 while there is none.
int statusOf(const QNetworkReply& reply);

/// Uses the system's certificate store and $SSL_CERT_FILE, and its proxy except for loopback. Follows no
/// redirect, since Qt would take the credentials along.
std::unique_ptr<QNetworkAccessManager> makeNetworkManager();

/// Unlike QNetworkAccessManager::post(), which sends the request again if the server hangs up without
/// answering. `onWritten` is called from the event loop once the last byte is on its way.
QNetworkReply* postOnce(QNetworkAccessManager& manager, QNetworkRequest request, const QByteArray& body,
                        const std::function<void()>& onWritten = {});

} // namespace toolsluice::mcp
