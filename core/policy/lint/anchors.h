#pragma once

#include <QStringView>

namespace toolsluice::policy {

struct Anchors {
    bool atStart = false;
    bool atEnd = false;

    bool operator==(const Anchors&) const = default;
};

/// Whether every alternative of an RE2 pattern is tied to the start, and to the end, of the whole text.
Anchors anchorsOf(QStringView pattern);

} // namespace toolsluice::policy
