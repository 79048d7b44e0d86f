#pragma once

#include "core/policy/model/policy.h"

#include <QWidget>

class QLabel;

namespace toolsluice::gui {

class PolicyDraft;

/// An "allowed" or "denied" word that stays in step with one field of the draft.
QWidget* makePermissionPicker(PolicyDraft& draft, policy::Permission policy::Policy::*field,
                              const QString& objectName, const QString& accessibleName);

/// Under the table: what happens to other tools, and a summary of what holds for all.
class DefaultsCard : public QWidget {
    Q_OBJECT

public:
    explicit DefaultsCard(PolicyDraft& draft, QWidget* parent = nullptr);

signals:
    void allToolsRequested();

private:
    void summarise();

    const PolicyDraft& m_draft;
    QLabel* m_summary;
};

/// The parts of a policy that are not rules: resources, prompts, hiding every tool, and its description.
class ServerWideSettings : public QWidget {
    Q_OBJECT

public:
    explicit ServerWideSettings(PolicyDraft& draft, QWidget* parent = nullptr);

private:
    QWidget* makeHideAllBox();
    QWidget* makeDescriptionField();

    PolicyDraft& m_draft;
};

} // namespace toolsluice::gui
