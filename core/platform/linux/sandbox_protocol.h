#pragma once

// What toolsluice-sandbox and the gateway say to each other. That program links no Qt, so that it starts
// fast.
namespace toolsluice::platform {

/// The first byte of a message to the gateway.
enum class SandboxMessage : char {
    /// These come with a socket of the sandbox's own network.
    Listener = 'L',
    NameSocket = 'N',
    /// It gives the IPv4 packet with which each connection is refused in there.
    ResetSocket = 'S',
    /// It comes with the mount namespace. The server starts when any byte comes back.
    Ready = 'R',
    /// These are followed by the cause.
    NoNamespace = 'U',
    Failed = 'F',
};

/// The first character of an argument of `toolsluice-sandbox cover`. The path follows.
enum class CoverKind : char { Hidden = 'h', ReadOnly = 'r', Pinned = 'p' };

} // namespace toolsluice::platform
