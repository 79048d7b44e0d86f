#include "gui/pages/policy/guardrails/draft_gaps.h"

#include "gui/pages/policy/guardrails/policy_lists.h"
#include "gui/rules/layer_words.h"
#include "gui/state/built_in.h"
#include "gui/state/policy_draft.h"
#include "gui/state/workspace.h"

namespace toolsluice::gui {

namespace {

bool hasFilledCard(const policy::Policy& policy) {
    return !policy.guardrails.isEmpty() || policy.results.isActive() || policy.flows.isActive();
}

bool deniesEveryTool(const policy::Policy& policy) {
    return policy.unlisted == policy::Permission::Deny && policy.tools.empty();
}

} // namespace

QString DraftGaps::notCovered(const std::set<policy::GuardrailKind>& wanted) const {
    using policy::GuardrailKind;
    QStringList gaps;
    if (wanted.contains(GuardrailKind::Commands)) {
        gaps << tr("A program can open files and reach sites that its command does not name.");
        if (!m_draft.isBuiltIn() && !m_draft.projects().environment().isRemote) {
            gaps << tr("The sandbox limits that.");
        }
    } else if (wanted.contains(GuardrailKind::Files)) {
        gaps << tr("A tool that lists or searches a folder can show what is in it, also what is denied.");
    }
    if (wanted.contains(GuardrailKind::Hosts)) {
        gaps << tr("A site can redirect to another.");
    }
    if (wanted.contains(GuardrailKind::Repos) && !m_draft.isForEveryServer()) {
        gaps << tr("A call that names no repository, such as a wide search, is not held to the list.");
    }
    QStringList paragraphs{gaps.join(' '), gapOfResults(), gapOfFlows()};
    if (m_draft.isForEveryServer() && hasBuiltInServer(m_draft.workspace().config())) {
        paragraphs.insert(2, tr("The results of a client's built-in tools are never masked."));
    }
    paragraphs.removeAll(QString());
    return paragraphs.join("\n\n");
}

QString DraftGaps::whyNoCallPasses() const {
    const std::vector<policy::Layer>& layers = m_draft.layers().others();
    const auto denying = std::ranges::find_if(
        layers, [](const policy::Layer& layer) { return deniesEveryTool(layer.policy.policy()); });
    if (denying != layers.end()) {
        return tr("Every tool is denied by %1, so no call passes, whatever these say.")
            .arg(originOf(*denying));
    }
    if (!deniesEveryTool(m_draft.policy()) || !hasFilledCard(m_draft.policy())) {
        return {};
    }
    return m_draft.isForEveryServer() ? tr("This denies every tool of every server. Set \"default\" to "
                                           "\"allow\" on the JSON tab.")
                                      : tr("Every tool is denied, so no call passes, whatever these say. Use "
                                           "the recommended policy, or allow some on the Tools tab.");
}

QString DraftGaps::gapOfResults() const {
    if (m_draft.isBuiltIn()) {
        return tr("Secrets in results reach the agent, since a hook sees no results.");
    }
    const auto seeksSecrets = [](const policy::Policy& each) {
        return each.results.secrets != policy::Handling::Allow;
    };
    if (seeksSecrets(m_draft.policy()) ||
        std::ranges::any_of(m_draft.layers().others(), [&](const policy::Layer& layer) {
            return seeksSecrets(layer.policy.policy());
        })) {
        return tr("Masking misses a secret that has no known shape or label, or that is in a picture.");
    }
    return m_draft.isForEveryServer()
               ? tr("Secrets in results reach the agent, unless a server's own policy masks them.")
               : tr("Secrets in results reach the agent.");
}

QString DraftGaps::gapOfFlows() const {
    return anyLayerUsesList(m_draft, PolicyList::Trusted)
               ? tr("A planted instruction can still send data to a trusted destination, or "
                    "mislead the agent's answer.")
               : tr("An agent that follows a planted instruction can make any call that is allowed.");
}

} // namespace toolsluice::gui
