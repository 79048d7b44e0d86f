#pragma once

#include <QtGlobal>

#include <array>
#include <string_view>

namespace toolsluice::mcp {

/// Legacy revisions open with `initialize`; modern ones repeat the version in each request's `_meta`.
enum class Era { Legacy, Modern };

constexpr const char* modernVersion = "2026-07-28";
constexpr const char* latestLegacyVersion = "2025-11-25";
/// The only revision that has batches.
constexpr const char* batchingVersion = "2025-03-26";
inline constexpr std::array handshakeVersions{"2024-11-05", batchingVersion, "2025-06-18",
                                              latestLegacyVersion};

constexpr qsizetype maxClientMessageBytes = qsizetype(32) << 20;
constexpr qsizetype maxServerMessageBytes = qsizetype(128) << 20;
constexpr int maxClientMessageDepth = 128;
/// The limit for a result that Toolsluice asked for itself.
constexpr int maxResultDepth = 256;

/// Keys of `_meta` in the modern era.
namespace meta {
constexpr std::string_view protocolVersion = "io.modelcontextprotocol/protocolVersion";
constexpr std::string_view clientCapabilities = "io.modelcontextprotocol/clientCapabilities";
constexpr std::string_view clientInfo = "io.modelcontextprotocol/clientInfo";
constexpr std::string_view serverInfo = "io.modelcontextprotocol/serverInfo";
constexpr std::string_view subscriptionId = "io.modelcontextprotocol/subscriptionId";
} // namespace meta

enum class ErrorCode {
    ParseError = -32700,
    InvalidRequest = -32600,
    MethodNotFound = -32601,
    InvalidParams = -32602,
    InternalError = -32603,
    HeaderMismatch = -32020,
    MissingCapability = -32021,
    UnsupportedVersion = -32022,
    /// Ours, outside the reserved range: a denial that cannot be sent as a tool result.
    Blocked = 1001,
    /// Ours: a remote server did not accept the credentials, or there are none.
    SignInNeeded = 1002,
    /// Ours: a remote server could not be reached, or gave no answer in the protocol.
    Unreachable = 1003,
};

/// Whether only a modern server gives this error.
constexpr bool isModernError(int code) {
    const auto known = static_cast<ErrorCode>(code);
    return known == ErrorCode::HeaderMismatch || known == ErrorCode::MissingCapability ||
           known == ErrorCode::UnsupportedVersion;
}

/// Whether we made this error in place of a remote server's answer. It says nothing of the server's revision.
constexpr bool isRemoteFailure(int code) {
    const auto known = static_cast<ErrorCode>(code);
    return known == ErrorCode::SignInNeeded || known == ErrorCode::Unreachable;
}

enum class MessageKind { Request, Notification, Response };

} // namespace toolsluice::mcp
