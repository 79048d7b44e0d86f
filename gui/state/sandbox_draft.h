#pragma once

#include "core/mcp/client/discovery.h"
#include "core/policy/presets/badged_tool.h"
#include "gui/state/commands/work_queues.h"
#include "gui/state/sandbox_outlook.h"

namespace toolsluice::gui {

class PolicyDraft;

struct SandboxTrial {
    policy::SandboxRules rules;
    /// Nothing while it runs.
    std::optional<mcp::DiscoveryOutcome> outcome;
    /// The entries that would have let its refused connections pass.
    QStringList wantedHosts;
};

/// The sandbox of a policy's draft. While it is off, its lists are kept here, and start as suggestions.
class SandboxDraft : public QObject {
    Q_OBJECT

public:
    SandboxDraft(PolicyDraft& draft, QObject* parent);

    bool isOn() const;
    const policy::SandboxRules& rules() const;
    /// Whether the lists are suggestions that the user has not touched.
    bool isSuggested() const { return !isOn() && !m_isEdited; }
    /// Null unless the server is a command whose source is known.
    const mcp::CommandSource* command() const;
    const SandboxOutlook& outlook() const { return m_outlook; }
    /// The last one of the present lists.
    const std::optional<SandboxTrial>& trial() const { return m_trial; }
    bool isTrying() const { return m_trial && !m_trial->outcome; }
    bool canTry() const;
    /// A server that awaits its recommended policy would lose that to a file with only a sandbox, so its
    /// tools must be known.
    bool canTurnOnUntried() const;
    /// Whether a success of the trial turns the sandbox on.
    bool isTurningOn() const { return m_isTurningOn; }
    QString privateFolder() const;

    /// Works out the suggestions and the outlook again, in the background.
    void refresh(sandbox::ToolNeeds needs);
    void edit(const std::function<void(policy::SandboxRules&)>& change);
    /// Denies the outlook's exposed files by their whole paths.
    void hideExposed();
    /// Turns it on in the draft once the server has started in it. One that cannot be tried needs no trial.
    void turnOnAfterTrial();
    void setOn(bool isOn);
    void startTrial();
    /// Sets the fetched packages aside, so that the next start fetches them anew.
    void dropPackages(const Reply<>& reply);

signals:
    void changed();

private:
    SandboxQuestion question() const;
    /// Those of the trial, or else those that are stored.
    std::vector<policy::BadgedTool> knownTools() const;
    void dropTrial();

    PolicyDraft& m_draft;
    policy::SandboxRules m_whileOff;
    bool m_isEdited = false;
    SandboxOutlook m_outlook;
    int m_refreshCount = 0;
    bool m_isRefreshing = false;
    bool m_isTurningOn = false;
    std::optional<SandboxTrial> m_trial;
    std::unique_ptr<mcp::Discovery> m_discovery;
    sandbox::ToolNeeds m_needs;
};

} // namespace toolsluice::gui
