#pragma once

#include <QString>

#include <optional>

namespace toolsluice::risk {

/// The words by which a description says that a call costs money, such as "$0.01 per call", made safe to
/// show. Credits and other quotas are not money.
std::optional<QString> statedCharge(const QString& description);

} // namespace toolsluice::risk
