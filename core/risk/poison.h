#pragma once

#include "core/tool/tool.h"

namespace toolsluice::risk {

enum class PoisonKind { InvisibleText, TerminalEscape, Concealment, CredentialAccess, OtherTools, Override };

/// A sign that a definition was written to steer the agent behind the user's back.
struct PoisonWarning {
    PoisonKind kind = PoisonKind::InvisibleText;
    /// A JSON Pointer into the definition, such as "/inputSchema/properties/path/description".
    QString pointer;
    /// A plain-text sentence that names the place and quotes the words, with invisible characters escaped.
    QString message;

    bool operator==(const PoisonWarning&) const = default;
};

/// Reads every key and string of the definition, at any depth. At most one warning of each kind.
/// Safe on any thread.
std::vector<PoisonWarning> findPoison(const Tool& tool);

} // namespace toolsluice::risk
