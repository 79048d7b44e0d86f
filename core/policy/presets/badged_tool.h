#pragma once

#include "core/policy/presets/server_notes.h"
#include "core/risk/classify.h"

namespace toolsluice::policy {

/// A tool's name with its badge: the classifier's, or one that the user chose.
struct BadgedTool {
    QString name;
    risk::Category category = risk::Category::Other;
    /// What its definition shows, for the `roles` of a new policy.
    effects::ToolRoles roles;
    Traits traits;
    /// It is a client's own tool, before which the client asks too.
    bool isBuiltIn = false;

    bool operator==(const BadgedTool&) const = default;
};

/// Reads a tool in the light of its server's whole list. Cheap to copy, and safe on any thread.
class ToolReader {
public:
    explicit ToolReader(const std::vector<Tool>& allTools = {});

    /// `chosen` is the user's badge, if any.
    risk::Assessment assess(const Tool& tool, std::optional<risk::Category> chosen) const;
    /// `category` is that of assess().
    BadgedTool badge(const Tool& tool, risk::Category category) const;

    bool operator==(const ToolReader&) const = default;

private:
    ToolNote noteOn(const Tool& tool) const;

    const ServerNotes* m_notes;
    bool m_isBrowser;
};

/// Classifies each tool, keeping their order.
std::vector<BadgedTool> badgeTools(const std::vector<Tool>& tools,
                                   const risk::BadgeOverrides& overrides = {});

} // namespace toolsluice::policy
