#pragma once

#include "core/platform/linux/sandbox_protocol.h"

#include <span>
#include <string>
#include <system_error>

// The steps of toolsluice-sandbox. Each throws std::system_error, which main() reports.
namespace toolsluice::helper {

/// Returns `result`, unless that says that the system call for `what` failed.
template <typename Number>
Number checked(Number result, const std::string& what) {
    if (result < 0) {
        throw std::system_error(errno, std::generic_category(), what);
    }
    return result;
}

void tell(int channel, platform::SandboxMessage kind, const std::string& text = {}, int descriptor = -1);

/// Enters a user namespace in which our ids stay the same and, if asked, a network with only loopback.
void enterNamespaces(bool hasOwnNetwork);
/// Hands the gateway a listener for each port and the other sockets of the protocol, and takes on each IPv4
/// address.
void openNetwork(int channel, std::span<char* const> portsAndAddresses);

/// Closes what namespaces leave open: the user's keys, sockets to a hypervisor and, on the host's network,
/// the abstract sockets on which a desktop's display and bus listen.
void restrictSystemCalls(bool sharesNetwork);

/// Enters a sandbox that is running, and mounts each of `covers` that is missing there.
void renewCovers(int mountNamespace, std::span<char* const> covers);

} // namespace toolsluice::helper
