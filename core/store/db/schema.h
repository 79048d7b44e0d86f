#pragma once

#include <QStringList>

#include <vector>

namespace toolsluice::store {

/// The statements that take the database from each version to the next; their count is our version.
/// Gateways outlive an upgrade, so a migration adds and never renames. One that an older writer would
/// break must also raise `compatibility.oldest_writer`.
const std::vector<QStringList>& migrations();

} // namespace toolsluice::store
