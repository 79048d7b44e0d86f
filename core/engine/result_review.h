#pragma once

#include "core/engine/stages/stage.h"

// The steps of Engine::review().
namespace toolsluice::engine {

/// A result on its way to the agent.
struct Inspection {
    /// Null if no rule looks at it.
    const detect::Redactor* redactor = nullptr;
    detect::HitCounts hits;
};

/// Masks and strips `review.content`, or withholds it. With no rule in force it is not read.
Inspection inspectResult(EngineState& state, const Judgement& allowed, const CallResult& result,
                         Review& review);

/// Exposes the agent, unless the tool is trusted. It fails only if some flows would miss that.
Result<> recordExposure(EngineState& state, const ResultOrigin& origin);

/// Commits what the agent is about to be given: the exposure, the marks and the row's counts. Withholds the
/// result if that fails.
void recordResult(EngineState& state, const Judgement& allowed, const CallResult& result,
                  const detect::HitCounts& hits, Review& review);

/// A failure's text for the log, without what the policy masks.
QString redactedError(const QString& error, const Inspection& inspection);

} // namespace toolsluice::engine
