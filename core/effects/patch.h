#pragma once

#include <QStringList>

// The apply_patch format of Codex, Copilot and opencode.
namespace toolsluice::effects {

/// The paths that the patch adds, changes, deletes or moves a file to, in each way that a client reads them.
QStringList pathsInPatch(QStringView patch);

/// Whether the text opens as a patch does, perhaps inside a here-document.
bool startsLikePatch(QStringView text);

} // namespace toolsluice::effects
