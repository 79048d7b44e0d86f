#include "core/base/random.h"

#include <QRandomGenerator>

#include <vector>

namespace toolsluice {

QByteArray randomBytes(qsizetype count) {
    std::vector<quint32> words(static_cast<std::size_t>(count) / sizeof(quint32) + 1);
    QRandomGenerator::system()->fillRange(words.data(), std::ssize(words));
    return {reinterpret_cast<const char*>(words.data()), count};
}

} // namespace toolsluice
