#pragma once

#include "core/mcp/wire/message.h"

// Builds messages, each on one line with no line feed. `result`, `params` and `data` are JSON text.

namespace toolsluice::mcp {

QByteArray requestMessage(const RequestId& id, const QString& method, QByteArrayView params = {});
QByteArray notificationMessage(const QString& method, QByteArrayView params = {});

QByteArray resultReply(const RequestId& id, QByteArrayView result);
QByteArray errorReply(const RequestId& id, ErrorCode code, const QString& message, QByteArrayView data = {});
Refusal refusalOf(const ClientMessage& message, const QString& reason,
                  ErrorCode code = ErrorCode::InvalidRequest);
QByteArray refusalReply(const Refusal& refusal);

/// A tool result with `isError` that clients of both eras accept, or an error if the call wants a task.
/// The agent reads "Blocked by policy: `reason`", with the prefix once even if `reason` has it.
QString denialText(const QString& reason);
/// Carries that text. A `rule` that is not empty goes in `_meta`.
QByteArray denialReply(const ClientMessage& request, const QString& reason, const QString& rule);

} // namespace toolsluice::mcp
