#include "gui/state/sandbox_draft.h"

#include "core/policy/presets/merge.h"
#include "core/policy/presets/recommend.h"
#include "core/sandbox/packages/package_folders.h"
#include "gui/state/policy_draft.h"
#include "gui/state/workspace.h"

namespace toolsluice::gui {

SandboxDraft::SandboxDraft(PolicyDraft& draft, QObject* parent) : QObject(parent), m_draft(draft) {
    connect(&draft, &PolicyDraft::changed, this, [this] {
        if (m_trial && m_trial->rules != rules()) {
            dropTrial();
        }
    });
}

bool SandboxDraft::isOn() const {
    return m_draft.policy().sandbox.has_value();
}

const policy::SandboxRules& SandboxDraft::rules() const {
    const std::optional<policy::SandboxRules>& own = m_draft.policy().sandbox;
    return own ? *own : m_whileOff;
}

const mcp::CommandSource* SandboxDraft::command() const {
    const store::Server* server = m_draft.server();
    return server != nullptr ? std::get_if<mcp::CommandSource>(&server->source) : nullptr;
}

bool SandboxDraft::canTry() const {
    // Of a server that was only seen running, the secrets are not kept.
    return m_draft.workspace().config().findServer(m_draft.serverName()) != nullptr && command() != nullptr &&
           startableSource(*command(), m_draft.projects().environment().project);
}

bool SandboxDraft::canTurnOnUntried() const {
    return !m_draft.awaitsRecommended() || !knownTools().empty();
}

std::vector<policy::BadgedTool> SandboxDraft::knownTools() const {
    if (m_trial && m_trial->outcome && *m_trial->outcome) {
        return policy::badgeTools((*m_trial->outcome)->tools, m_draft.server()->badgeOverrides);
    }
    return m_draft.workspace().catalog(m_draft.serverName()).badgedTools();
}

QString SandboxDraft::privateFolder() const {
    return m_draft.workspace().home().sandboxFolder(m_draft.serverName());
}

SandboxQuestion SandboxDraft::question() const {
    return {.config = m_draft.workspace().config(),
            .start = {.server = m_draft.serverName(), .project = m_draft.projects().environment().project},
            .layers = policy::Layers(policy::CompiledPolicy(m_draft.policy()), m_draft.layers().others()),
            .source = command() != nullptr ? std::optional(*command()) : std::nullopt,
            .rules = isSuggested() && !m_trial ? std::nullopt : std::optional(rules()),
            .needs = m_needs};
}

void SandboxDraft::refresh(sandbox::ToolNeeds needs) {
    m_needs = needs;
    m_isRefreshing = true;
    const auto work = [asked = question()](const store::Home& home) {
        return SandboxOutlook::of(home, asked);
    };
    const auto take = [this, number = ++m_refreshCount](const SandboxOutlook& outlook) {
        if (number != m_refreshCount) {
            return;
        }
        m_isRefreshing = false;
        m_outlook = outlook;
        if (isSuggested() && !m_trial) {
            m_whileOff = outlook.rules;
        }
        if (m_isTurningOn && !m_trial) {
            turnOnAfterTrial();
        }
        emit changed();
    };
    m_draft.workspace().queues().run(Queue::Reads, work, Reply<SandboxOutlook>{this, take});
}

void SandboxDraft::edit(const std::function<void(policy::SandboxRules&)>& change) {
    if (isOn()) {
        m_draft.edit(tr("change the sandbox"),
                     [&](policy::Policy& policy) { change(policy.sandbox.value()); });
        return;
    }
    m_isEdited = true;
    change(m_whileOff);
    dropTrial();
    refresh(m_needs);
}

void SandboxDraft::hideExposed() {
    m_draft.edit(tr("hide files"), [entries = std::exchange(m_outlook.exposed, {})](policy::Policy& policy) {
        policy.guardrails[policy::GuardrailKind::Files].entries(policy::Answer::Deny) << entries;
    });
}

void SandboxDraft::turnOnAfterTrial() {
    m_isTurningOn = true;
    // The suggestions come first.
    if (m_isRefreshing) {
        m_trial.reset();
        m_discovery.reset();
        emit changed();
    } else if (canTry()) {
        startTrial();
    } else {
        setOn(canTurnOnUntried());
    }
}

void SandboxDraft::setOn(bool isOn) {
    m_isTurningOn = false;
    const policy::SandboxRules lists = rules();
    if (!isOn) {
        m_isEdited = m_isEdited || this->isOn();
        m_whileOff = lists;
        dropTrial();
    }
    if (isOn != this->isOn()) {
        m_draft.edit(isOn ? tr("turn the sandbox on") : tr("turn the sandbox off"),
                     [&](policy::Policy& policy) {
                         // Applying this makes the server's first policy, which would have been the
                         // recommended one.
                         if (isOn && m_draft.awaitsRecommended() && policy.tools.empty()) {
                             policy = policy::mergePreset(policy, policy::recommendedPolicy(knownTools()),
                                                          policy::CustomRules::Keep);
                         }
                         policy.sandbox = isOn ? std::optional(lists) : std::nullopt;
                     });
    }
    emit changed();
}

void SandboxDraft::startTrial() {
    if (!canTry()) {
        return;
    }
    const SandboxQuestion asked = question();
    mcp::CommandSource source = startableSource(*command(), asked.start.project).value();
    source.confinement =
        std::make_shared<const sandbox::Confinement>(asked.confinement(m_draft.workspace().home(), rules()));
    m_trial = {rules()};
    m_discovery = std::make_unique<mcp::Discovery>(source);
    connect(m_discovery.get(), &mcp::Discovery::hostRefused, this,
            [this, source](const sandbox::Refusal& refusal) {
                constexpr qsizetype mostOffered = 8;
                SandboxTrial& trial = m_trial.value();
                if (trial.wantedHosts.size() < mostOffered) {
                    trial.wantedHosts << sandbox::entriesToAllow(
                        refusal, trial.rules.hosts + trial.wantedHosts, mcp::launchOf(source));
                }
            });
    connect(m_discovery.get(), &mcp::Discovery::finished, this, [this](const mcp::DiscoveryOutcome& outcome) {
        m_trial.value().outcome = outcome;
        if (ToolCatalog& catalog = m_draft.workspace().catalog(m_draft.serverName());
            outcome && catalog.tools().empty()) {
            catalog.adopt(outcome->tools);
        }
        if (std::exchange(m_isTurningOn, false) && outcome) {
            setOn(true);
        }
        refresh(m_needs);
        emit changed();
    });
    m_discovery->start();
    emit changed();
}

void SandboxDraft::dropTrial() {
    m_isTurningOn = false;
    m_discovery.reset();
    m_trial.reset();
    emit changed();
}

void SandboxDraft::dropPackages(const Reply<>& reply) {
    const auto work = [folder = privateFolder()](const store::Home&) {
        return sandbox::setPackagesAside(folder);
    };
    m_draft.workspace().queues().run(Queue::LogUpkeep, work, reply);
}

} // namespace toolsluice::gui
