#include "gui/state/sandbox_draft.h"

#include "core/audit/sandbox_state.h"
#include "core/engine/confinement.h"
#include "core/sandbox/files/exposed_files.h"
#include "core/sandbox/files/gaps.h"
#include "gui/state/policy_draft.h"
#include "gui/state/workspace.h"

#include <QDir>

namespace toolsluice::gui {

namespace {

policy::Layers withSandbox(const policy::Layers& layers, const policy::SandboxRules& rules) {
    policy::Policy own = layers.own();
    own.sandbox = rules;
    return policy::Layers(policy::CompiledPolicy(std::move(own)),
                          {layers.all().begin(), layers.all().end() - 1});
}

SandboxOutlook outlookOf(const sandbox::Confinement& confinement,
                         const std::optional<mcp::CommandSource>& command) {
    SandboxOutlook outlook{.obstacle = audit::sandboxObstacleOf(command.value_or(mcp::CommandSource())),
                           .hasPackages =
                               QFileInfo::exists(sandbox::packagesFolderIn(confinement.privateFolder))};
    const auto plan = command ? sandbox::planFor(confinement, mcp::launchOf(*command)) : failure(QString());
    outlook.gaps = sandbox::describe(plan ? plan->view.gaps : sandbox::gapsOf(confinement));
    outlook.exposed = sandbox::entriesForExposedFiles(confinement);
    outlook.runtime = plan ? plan->view.runtime : QStringList();
    return outlook;
}

} // namespace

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
    return command() != nullptr && m_draft.workspace().config().findServer(m_draft.serverName()) != nullptr;
}

QString SandboxDraft::privateFolder() const {
    return m_draft.workspace().home().sandboxFolder(m_draft.serverName());
}

policy::Layers SandboxDraft::layers() const {
    return policy::Layers(policy::CompiledPolicy(m_draft.policy()), m_draft.layers().others());
}

sandbox::Confinement SandboxDraft::confinement() const {
    const Workspace& workspace = m_draft.workspace();
    return engine::confinementOf(
        withSandbox(layers(), rules()), workspace.home(), workspace.config(),
        {.server = m_draft.serverName(), .project = m_draft.projects().environment().project});
}

void SandboxDraft::refresh(sandbox::ToolNeeds needs) {
    using Answer = std::pair<policy::SandboxRules, SandboxOutlook>;
    m_needs = needs;
    m_isRefreshing = true;
    const auto source = command() != nullptr ? std::optional(*command()) : std::nullopt;
    const engine::Start start{.server = m_draft.serverName(),
                              .project = m_draft.projects().environment().project};
    const auto work = [source, start, needs, all = layers(), config = m_draft.workspace().config(),
                       given =
                           isSuggested() ? std::nullopt : std::optional(rules())](const store::Home& home) {
        const sandbox::Command launch = source ? mcp::launchOf(*source) : sandbox::Command();
        const policy::SandboxRules lists =
            given ? *given : sandbox::suggestedRules(launch, all, needs, QDir::homePath());
        return Answer{lists,
                      outlookOf(engine::confinementOf(withSandbox(all, lists), home, config, start), source)};
    };
    const auto take = [this, number = ++m_refreshCount](const Answer& answer) {
        if (number != m_refreshCount) {
            return;
        }
        m_isRefreshing = false;
        m_outlook = answer.second;
        if (isSuggested() && !m_trial) {
            m_whileOff = answer.first;
        }
        if (m_isTurningOn && !m_trial) {
            turnOnAfterTrial();
        }
        emit changed();
    };
    m_draft.workspace().queues().run(Queue::Reads, work, Reply<Answer>{this, take});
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
        setOn(true);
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
        m_draft.edit(
            isOn ? tr("turn the sandbox on") : tr("turn the sandbox off"),
            [&](policy::Policy& policy) { policy.sandbox = isOn ? std::optional(lists) : std::nullopt; });
    }
    emit changed();
}

void SandboxDraft::startTrial() {
    if (!canTry()) {
        return;
    }
    mcp::CommandSource source = *command();
    source.confinement = std::make_shared<const sandbox::Confinement>(confinement());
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
