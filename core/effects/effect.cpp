#include "core/effects/effect.h"

#include <array>

namespace toolsluice::effects {

namespace {

constexpr std::array effectKindNames{"read", "write", "command", "sql",
                                     "host", "repo",  "branch",  "recipient"};

} // namespace

QString nameOf(EffectKind kind) {
    return effectKindNames.at(static_cast<std::size_t>(kind));
}

std::optional<EffectKind> parseEffectKind(QStringView name) {
    for (std::size_t i = 0; i < effectKindNames.size(); ++i) {
        if (name == QLatin1String(effectKindNames.at(i))) {
            return static_cast<EffectKind>(i);
        }
    }
    return std::nullopt;
}

} // namespace toolsluice::effects
