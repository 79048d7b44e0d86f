#pragma once

#include "core/base/result.h"

namespace toolsluice::gui {

class Workspace;

/// `wanted`, or else "`wanted` 2" and so on: the first label that the server has no grant for.
QString unusedGrantLabel(const Workspace& workspace, const QString& server, const QString& wanted);

/// Makes the grant if there is none, and refuses a revoked one.
Result<> ensureUsableGrant(Workspace& workspace, const QString& server, const QString& label);

/// As ensureUsableGrant(), and returns a new token, which replaces any that the grant had.
Result<QString> issueToken(Workspace& workspace, const QString& server, const QString& label);

} // namespace toolsluice::gui
