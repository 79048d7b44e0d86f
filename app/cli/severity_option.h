#pragma once

#include "app/cli/command.h"
#include "core/risk/badge.h"

namespace toolsluice::cli {

/// The value of --fail-on, if it is given.
inline Result<std::optional<risk::Severity>> failOnSeverity(const Invocation& invocation) {
    const auto typed = invocation.value("fail-on");
    const auto severity = typed ? risk::parseSeverity(*typed) : std::nullopt;
    if (typed && !severity) {
        return failure(QString("--fail-on takes low, medium, high or critical, not \"%1\".").arg(*typed));
    }
    return severity;
}

} // namespace toolsluice::cli
