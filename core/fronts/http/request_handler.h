#pragma once

#include "core/fronts/http/reply.h"

namespace toolsluice::gateway::http {

/// What a listener does with requests. A `head` is a request whose body may not be whole.
class RequestHandler {
public:
    virtual ~RequestHandler() = default;

    /// Asked before a large body is read.
    virtual std::optional<Refusal> screen(const Request& head) = 0;
    /// The request was refused for the size or the framing of its body.
    virtual void noteRefusedBody(const Request& head, const Refusal& refusal) = 0;
    virtual void handle(const Request& request, const ReplyPtr& reply) = 0;
};

} // namespace toolsluice::gateway::http
