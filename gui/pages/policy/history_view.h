#pragma once

#include "core/policy/compare/changes.h"
#include "core/policy/model/policy.h"
#include "core/store/policies/policy_history.h"
#include "gui/state/commands/policy_commands.h"
#include "gui/widgets/theme.h"

#include <QWidget>

class QLabel;
class QListWidget;
class QPushButton;

namespace toolsluice::gui {

class EmptyState;
class FittedScroll;
class PolicyDraft;

/// The versions of the policy that have been in force, what each changed, and a way back to one.
class HistoryView : public QWidget {
    Q_OBJECT

public:
    explicit HistoryView(PolicyDraft& draft);

signals:
    void reported(Tone tone, const QString& text);

protected:
    void showEvent(QShowEvent* event) override;

private:
    QLayout* makeDetailColumn();
    void loadVersions();
    void showVersions(const Result<std::vector<store::PolicyVersion>>& versions);
    void loadSelected();
    void showSelected(const Result<StoredVersion>& version);
    void addChanges(const QString& title, const QString& objectName, const policy::PolicyChanges& changes,
                    const QString& ifNone);
    void restore();

    PolicyDraft& m_draft;
    QString m_path;
    EmptyState* m_empty;
    QWidget* m_content;
    QListWidget* m_list;
    QLabel* m_title;
    QPushButton* m_restore;
    FittedScroll* m_changes;
    std::optional<StoredVersion> m_selected;
};

} // namespace toolsluice::gui
