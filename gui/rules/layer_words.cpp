#include "gui/rules/layer_words.h"

#include "core/policy/explain/describe.h"

#include <QCoreApplication>

namespace toolsluice::gui {

namespace {

struct LayerWords {
    Q_DECLARE_TR_FUNCTIONS(LayerWords)
};

} // namespace

QString originOf(const policy::Layer& layer) {
    if (layer.kind == policy::LayerKind::Shared || layer.kind == policy::LayerKind::Own) {
        return layer.prefix.chopped(layer.prefix.isEmpty() ? 0 : 1);
    }
    const QString name = layer.kind == policy::LayerKind::Managed ? LayerWords::tr("your organisation")
                                                                  : LayerWords::tr("Every server");
    const QString extended = layer.prefix.section(':', 1, -2);
    return extended.isEmpty() ? name : QString("%1 (%2)").arg(name, extended);
}

QString ruleInWords(const policy::Layers& layers, const QString& rule) {
    const std::optional<policy::LayerRule> found = layers.findRule(rule);
    if (!found) {
        return rule;
    }
    const QString words =
        policy::describePointer(found->layer->policy.policy(), found->pointer).value_or(found->pointer);
    return found->layer->kind == policy::LayerKind::Own
               ? words
               : LayerWords::tr("%1, from %2").arg(words, originOf(*found->layer));
}

QStringList restrictionsOn(const QStringList& tools, const std::vector<policy::Layer>& layers) {
    using policy::ToolState;
    std::vector<std::pair<const policy::Layer*, std::vector<policy::ToolSetting>>> settings;
    settings.reserve(layers.size());
    for (const policy::Layer& layer : layers) {
        settings.emplace_back(&layer, policy::settingsOf(layer.policy.policy(), tools));
    }
    QStringList notes(tools.size());
    // The strictest comes last.
    for (const auto& [state, words] : {std::pair(ToolState::Allow, LayerWords::tr("Has rules from %1")),
                                       std::pair(ToolState::Ask, LayerWords::tr("Held for approval by %1")),
                                       std::pair(ToolState::Deny, LayerWords::tr("Denied by %1")),
                                       std::pair(ToolState::Hide, LayerWords::tr("Hidden by %1"))}) {
        for (const auto& [layer, ofTools] : settings) {
            for (qsizetype index = 0; index < tools.size(); ++index) {
                const policy::ToolSetting& setting = ofTools.at(index);
                if (setting.state == state &&
                    (state != ToolState::Allow || (setting.checks && !setting.checks->isEmpty()))) {
                    notes[index] = words.arg(originOf(*layer));
                }
            }
        }
    }
    return notes;
}

} // namespace toolsluice::gui
