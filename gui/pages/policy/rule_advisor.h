#pragma once

#include <QObject>

namespace toolsluice::gui {

class DraftWarnings;
class PolicyDraft;
class RuleSetEditor;

/// Puts what the rules alone do not show on an editor's cards: their warnings, and each limit's present use.
class RuleAdvisor : public QObject {
    Q_OBJECT

public:
    /// Belongs to `editor`.
    RuleAdvisor(RuleSetEditor& editor, const PolicyDraft& draft, const DraftWarnings& warnings);

private:
    void showWarnings();
    void showLimitUse();

    RuleSetEditor& m_editor;
    const PolicyDraft& m_draft;
    const DraftWarnings& m_warnings;
};

} // namespace toolsluice::gui
