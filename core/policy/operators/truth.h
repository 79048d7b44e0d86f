#pragma once

#include <QString>

namespace toolsluice::policy {

/// Unknown is for a value that was redacted, and so could give any of the other three.
enum class Truth { False, Unclear, True, Unknown };

/// How a condition came out for one value.
struct Outcome {
    Truth truth = Truth::False;
    /// If unclear, what to change, worded to follow the argument's name: "must be a number".
    QString advice;
};

inline Outcome clearly(bool holds) {
    return {holds ? Truth::True : Truth::False, {}};
}

inline Outcome unclear(QString advice) {
    return {Truth::Unclear, std::move(advice)};
}

} // namespace toolsluice::policy
