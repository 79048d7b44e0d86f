#pragma once

#include <QString>

// The parts of a clean, absolute path.
namespace toolsluice::sandbox {

inline QString parentOf(const QString& path) {
    return path.first(std::max<qsizetype>(path.lastIndexOf('/'), path.isEmpty() ? 0 : 1));
}

inline QString fileNameOf(const QString& path) {
    return path.sliced(path.lastIndexOf('/') + 1);
}

} // namespace toolsluice::sandbox
