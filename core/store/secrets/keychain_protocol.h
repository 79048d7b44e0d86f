#pragma once

namespace toolsluice::store {

/// How `toolsluice-keychain read|write|remove ID` exits. The secret is on its stdin or stdout, and the cause
/// of a failure on the last line of its stderr.
enum class KeychainExit { Done = 0, Usage = 2, NotFound = 3, Locked = 4, Absent = 5 };

} // namespace toolsluice::store
