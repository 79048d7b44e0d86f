#pragma once

#include <QString>

class QProcessEnvironment;

// Where the keychain is a service of the desktop session, it is reached through that session's bus.
namespace toolsluice::platform {

bool keychainNeedsSessionBus();

/// The address that our environment leads to, or nothing.
QString sessionBusAddress();

/// The address without the part that changes with each login.
QString withoutGuid(const QString& busAddress);

/// The environment in which toolsluice-keychain reaches the keychain.
QProcessEnvironment keychainEnvironment(const QString& busAddress);

} // namespace toolsluice::platform
