#pragma once

#include <QColor>

namespace toolsluice::test {

/// The ratio of WCAG 2, from 1 to 21.
double contrastOf(const QColor& one, const QColor& other);

} // namespace toolsluice::test
