#pragma once

#include "core/policy/eval/layers.h"

namespace toolsluice::gui {

/// Where a layer's rules come from: "Every server", "your organisation" or "../team/base.json".
QString originOf(const policy::Layer& layer);

/// The sentence for a decision's rule, with its origin if that is another layer.
QString ruleInWords(const policy::Layers& layers, const QString& rule);

/// For each tool, what the strictest of `layers` does to all its calls, such as "Denied by Every server".
/// Empty for most.
QStringList restrictionsOn(const QStringList& tools, const std::vector<policy::Layer>& layers);

} // namespace toolsluice::gui
