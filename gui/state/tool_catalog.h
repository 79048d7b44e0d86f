#pragma once

#include "core/mcp/client/discovery.h"
#include "core/policy/presets/recommend.h"
#include "core/risk/classify.h"
#include "core/risk/exposure.h"
#include "core/store/tools/tool_changes.h"

#include <QHash>

namespace toolsluice::gui {

class Workspace;

enum class ToolMark { None, New, Changed, Withheld };

/// An argument that can hold any text, and so can have a role.
struct TextArgument {
    QStringList path;
    /// For a known built-in tool, the role that is known.
    std::optional<effects::Role> roleByName;

    bool operator==(const TextArgument&) const = default;
};

struct CatalogTool {
    Tool tool;
    /// This reflects the badge that the user chose, if any.
    risk::Assessment assessment;
    std::optional<risk::Category> chosenBadge;
    std::vector<risk::PoisonWarning> warnings;
    risk::DataFlows flows;
    /// What a policy's `roles` should say of this tool, by its definition.
    effects::ToolRoles roles;
    policy::Traits traits;
    std::vector<TextArgument> textArguments;
    /// What the rest was read with.
    policy::ToolReader reader;
    ToolMark mark = ToolMark::None;

    bool isBuiltIn() const { return !tool.builtInOf.isEmpty(); }
    policy::BadgedTool badged() const { return {tool.name, assessment.category, roles, traits, isBuiltIn()}; }

    bool operator==(const CatalogTool&) const = default;
};

/// One server's tools with their badges. It holds the stored list until a scan replaces it.
class ToolCatalog : public QObject {
    Q_OBJECT

public:
    enum class State {
        /// Reading the tools last seen.
        Loading,
        /// Never scanned, or the first scan was cancelled.
        Unknown,
        Scanning,
        /// tools() still holds those last seen, if any.
        Failed,
        Ready,
    };

    ToolCatalog(Workspace& workspace, QString server);

    State state() const { return m_state; }
    /// In the server's order.
    const std::vector<CatalogTool>& tools() const { return m_tools; }
    /// Null if there is none. Valid until toolsChanged().
    const CatalogTool* find(const QString& name) const;
    std::vector<policy::BadgedTool> badgedTools() const;
    /// Valid while the state is Failed.
    const mcp::DiscoveryFailure& failure() const { return m_failure; }

    /// Starts the server in the background and lists its tools. A server that awaits the recommended policy
    /// gets it. A built-in server is only read again.
    void scan();
    void cancelScan();
    /// Takes and stores the result of a discovery that ran elsewhere.
    void adopt(const std::vector<Tool>& tools);
    /// Reads the stored tools again, since a gateway may have seen newer ones.
    void reload();

    /// Changes and new tools that the user has yet to look at. Valid until toolsChanged().
    const store::ToolChanges& unreviewed() const { return m_unreviewed; }
    std::optional<QString> reasonToWithhold(const store::ToolChange& change) const;
    bool withholdsOnAnyChange() const { return m_withholdsOnAnyChange; }

    // These are saved at once, unlike a policy's draft. A failure raises an alert.
    void accept(const store::ToolChanges& changes);
    void dismiss(const store::ToolChange& change);
    /// With no category, the tool gets the classifier's badge again.
    void chooseBadge(const QString& tool, std::optional<risk::Category> category);
    void setWithholdsOnAnyChange(bool withholds);

signals:
    void stateChanged();
    /// The tools, their badges, their marks or the unreviewed changes have changed.
    void toolsChanged();
    /// withholdsOnAnyChange() may have changed.
    void settingChanged();

private:
    struct Contents;
    struct Reader;

    Reader reader() const;
    void recommendIfDue(const std::vector<Tool>& tools);
    void setState(State state);
    void setContents(Contents contents);
    /// Copies the server's kind, badges and withholding setting from the config, and returns whether they
    /// changed.
    bool takeSettings();
    void editSettings(const std::function<void(store::Server&)>& change);
    void editStore(std::function<Result<>(store::Database&)> change);

    Workspace& m_workspace;
    QString m_server;
    State m_state = State::Loading;
    State m_stateBeforeScan = State::Unknown;
    std::vector<CatalogTool> m_tools;
    QHash<QString, std::size_t> m_indexByName;
    store::ToolChanges m_unreviewed;
    risk::BadgeOverrides m_overrides;
    bool m_withholdsOnAnyChange = false;
    bool m_isBuiltIn = false;
    mcp::DiscoveryFailure m_failure;
    mcp::ServerSource m_scannedSource;
    std::unique_ptr<mcp::Discovery> m_discovery;
};

} // namespace toolsluice::gui
