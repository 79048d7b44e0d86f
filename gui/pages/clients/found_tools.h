#pragma once

#include "core/mcp/client/discovery.h"
#include "core/policy/presets/recommend.h"
#include "gui/state/client_survey.h"

#include <map>

namespace toolsluice::gui {

/// The tools of the servers found in clients' configs. A server is started only by scan().
class FoundTools : public QObject {
    Q_OBJECT

public:
    enum class State { Unknown, Scanning, Failed, Ready };

    struct Listing {
        State state = State::Unknown;
        std::vector<policy::BadgedTool> badged;
        /// The tools from scan(). Those of an added server are in its catalog.
        std::vector<Tool> tools;
        mcp::DiscoveryFailure failure;
    };

    explicit FoundTools(Workspace& workspace, QObject* parent = nullptr);

    Listing listingOf(const SharedServer& server);
    static bool canScan(const SharedServer& server);
    /// Starts the server, so call it only after the user has agreed.
    void scan(const SharedServer& server);
    void cancelScans();

signals:
    void changed();

private:
    struct Scan {
        mcp::ServerSource source;
        Listing listing;
        std::unique_ptr<mcp::Discovery> discovery;
    };

    void finish(const QString& name, const mcp::DiscoveryOutcome& outcome);

    Workspace& m_workspace;
    std::map<QString, Scan> m_scans;
};

} // namespace toolsluice::gui
