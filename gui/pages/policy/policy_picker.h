#pragma once

#include "core/store/policies/policy_files.h"
#include "gui/state/commands/work_queues.h"
#include "gui/widgets/theme.h"

#include <QPushButton>

#include <functional>

namespace toolsluice::gui {

class PolicyDraft;

/// Names the policy that is shown. Its menu opens, makes, renames, deletes and assigns the server's policies.
class PolicyPicker : public QPushButton {
    Q_OBJECT

public:
    explicit PolicyPicker(PolicyDraft& draft);

    QSize minimumSizeHint() const override;

signals:
    void openRequested(const QString& path);
    void reported(Tone tone, const QString& text);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    std::vector<store::NamedPolicy> policies() const;
    store::NamedPolicy current() const;
    void showName();
    void fillMenu();
    void addFileActions();
    void addAssignments();
    void addCommand(const QString& text, const QString& objectName, bool isEnabled,
                    void (PolicyPicker::*run)());

    using PathReply = Reply<Result<QString>>;
    /// The dialog stays open, and says why, while `command` refuses the name. The policy that it makes is
    /// opened.
    void askForName(const QString& title, const QString& text, const QString& proposal,
                    const std::function<void(const QString& name, const PathReply&)>& command);
    void create();
    void duplicate();
    void rename();
    void confirmDeletion();
    void giveToServer();
    void setUsedBy(const QString& grant, bool isUsed);
    Reply<> reporting(const QString& success);

    PolicyDraft& m_draft;
};

} // namespace toolsluice::gui
