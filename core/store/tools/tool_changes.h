#pragma once

#include "core/risk/change.h"
#include "core/store/config/config.h"
#include "core/store/db/database.h"

#include <QSet>

// Each tool has a set of accepted definitions, and at most one change that waits for the user: the last seen.
namespace toolsluice::store {

struct ToolChange {
    /// The definition accepted last.
    Tool accepted;
    Tool changed;
    risk::ChangeAssessment assessment;

    bool operator==(const ToolChange&) const = default;
};

enum class Freshness {
    /// The server has just listed the tools.
    Fresh,
    /// They were listed earlier, so they do not displace a change that waits.
    Repeated,
};

struct ToolReview {
    /// For those of the tools whose definitions are not accepted.
    std::vector<ToolChange> changes;
    /// `changes` holds even if the database could not be written.
    Result<> remembered;
};

/// Compares `tools`, which may be part of a list, with the accepted definitions, and remembers them. A tool's
/// first definition is accepted. Known definitions cost no write, and only changed ones are classified.
Result<ToolReview> reviewTools(Database& database, const QString& server, const std::vector<Tool>& tools,
                               Instant now, Freshness freshness = Freshness::Fresh);

/// What the user has yet to look at.
struct ToolChanges {
    /// By name.
    std::vector<ToolChange> changes;
    /// Tools that appeared after the server's first whole list.
    QSet<QString> newTools;

    bool operator==(const ToolChanges&) const = default;
};

Result<ToolChanges> loadToolChanges(Database& database, const QString& server);

/// Accepts exactly the definitions in `pending`, whatever the server has listed since, and unmarks its new
/// tools.
Result<> acceptToolChanges(Database& database, const QString& server, const ToolChanges& pending,
                           Instant now);

/// Drops a change without accepting it. It comes back if a gateway still sees that definition.
Result<> dismissToolChange(Database& database, const QString& server, const Tool& changed);

/// risk::reasonToWithhold() under the settings of `server`, registered or not.
std::optional<QString> reasonToWithhold(const Config& config, const QString& server,
                                        const ToolChange& change);

constexpr qint64 maxToolStampBytes = 1024;

/// A file that is rewritten after every change to the stored tools, for other processes to watch.
QString toolStampPath(const Home& home);
Result<> touchToolStamp(const Home& home);

} // namespace toolsluice::store
