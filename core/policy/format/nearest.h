#pragma once

#include <QStringList>

#include <optional>

namespace toolsluice::policy {

/// The candidate that `word` is most likely a misspelling of, if any is close.
std::optional<QString> nearestSpelling(const QString& word, const QStringList& candidates);

} // namespace toolsluice::policy
