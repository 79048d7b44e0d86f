#pragma once

#include <QWidget>

namespace toolsluice::gui {

class PolicyDraft;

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
