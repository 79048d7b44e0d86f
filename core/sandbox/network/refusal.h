#pragma once

#include "core/json/json_fwd.h"
#include "core/policy/model/sandbox.h"

#include <optional>

namespace toolsluice::sandbox {

using policy::Endpoint;

/// As in the log's `method` column.
constexpr QLatin1String refusalMethod("toolsluice/connect");

/// A connection that a sandbox did not let through. Its host is the server's text.
struct Refusal {
    /// The port is 0 if the server only looked the name up.
    Endpoint endpoint;
    /// Set if the name is listed, and this private address of it is not.
    QString address;
    /// Such as "machine:/sandbox/hosts".
    QString rule;
    /// The host is listed. But the program used no proxy, and the port is not one that is open to such.
    bool needsPort = false;

    QString message() const;
    /// The arguments of its row in the log.
    Json toJson() const;
    /// Nothing if the log has not kept them.
    static std::optional<Refusal> fromJson(const Json& arguments);

    bool operator==(const Refusal&) const = default;
};

} // namespace toolsluice::sandbox
