#pragma once

#include "core/policy/eval/layers.h"
#include "core/tool/tool.h"
#include "gui/widgets/theme.h"

#include <QWidget>

class QLabel;

namespace toolsluice::gui {

class ArgumentsForm;

/// Shows what a policy would decide for typed arguments. It sends and charges nothing.
class TryIt : public QWidget {
    Q_OBJECT

public:
    explicit TryIt(const Tool& tool, QWidget* parent = nullptr);

    /// `others` are the layers around `policy`. With a `problem` in reading them, nothing is decided.
    void setPolicy(const policy::Policy& policy, const std::vector<policy::Layer>& others,
                   const QString& problem);
    void setEnvironment(effects::Environment environment);

private:
    void decide();
    void showOutcome(Tone tone, const QString& verdict, const QString& reason);

    QString m_tool;
    effects::Environment m_environment;
    policy::Layers m_layers;
    QString m_layerProblem;
    ArgumentsForm* m_form;
    QLabel* m_verdict;
    QLabel* m_reason;
};

} // namespace toolsluice::gui
