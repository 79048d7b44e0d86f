#pragma once

#include "core/policy/eval/evaluate.h"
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
    TryIt(const Tool& tool, effects::Environment environment, QWidget* parent = nullptr);

    void setPolicy(const policy::Policy& policy);

private:
    void decide();
    void showOutcome(Tone tone, const QString& verdict, const QString& reason);

    QString m_tool;
    effects::Environment m_environment;
    policy::CompiledPolicy m_policy;
    ArgumentsForm* m_form;
    QLabel* m_verdict;
    QLabel* m_reason;
};

} // namespace toolsluice::gui
