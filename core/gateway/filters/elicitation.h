#pragma once

#include "core/engine/judgement.h"
#include "core/mcp/wire/message.h"

// Puts a held call to the user through the client's own dialog.
namespace toolsluice::gateway {

/// Whether the capabilities in an `initialize`, or in a modern request, include forms.
bool offersElicitation(const mcp::ClientMessage& request);

/// The parameters of `elicitation/create`. Nothing if the user has not turned it on, or if the call is too
/// long to be shown whole.
std::optional<QByteArray> elicitationFor(const engine::Hold& hold);

/// Only an accepted form whose box is ticked approves. `result` is null for an error.
link::HoldEnd endAfterElicitation(const Json* result);

/// A name for one question that neither the server nor the agent can guess.
QString newQuestionId();
bool isQuestionId(const QString& text);

} // namespace toolsluice::gateway
