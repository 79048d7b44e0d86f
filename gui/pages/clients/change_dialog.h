#pragma once

#include "gui/pages/clients/found_tools.h"
#include "gui/widgets/sheet.h"

class QCheckBox;
class QLabel;
class QPushButton;
class QScrollArea;

namespace toolsluice::gui {

class Banner;
class ProtectionCard;

struct ChangeRequest {
    clients::Action action = clients::Action::Protect;
    /// Cut down to the entries to change.
    std::vector<clients::FoundFile> files;
    clients::SourceEdit edit;
    /// Where entries are protected too, these are only offered.
    HookedClients hooks;
};

/// Shows exactly what protecting, restoring or updating will do to the clients' files, and then does it.
class ChangeDialog : public Sheet {
    Q_OBJECT

public:
    ChangeDialog(ClientSurvey& survey, FoundTools& tools, ChangeRequest request, QWidget* parent);

signals:
    /// Every chosen entry and hook was changed.
    void completed();

private:
    bool changesHooks() const;
    void offerHooks();
    void showFirstNotice();
    void showPreview(const std::vector<FileOutcome>& outcomes);
    void showHookPreviews();
    QWidget* makeFileCard(const FileOutcome& outcome, bool isTracked);
    void confirm();
    void performOnceProbed();
    void reviewAndPerform();
    void perform();
    void performHooks(const std::vector<FileOutcome>& outcomes);
    void guardEveryServer(const std::vector<FileOutcome>& outcomes);
    /// `guarded` is the result of guardEveryServer(), if the user chose that.
    void showOutcome(const std::vector<FileOutcome>& outcomes, const std::optional<Result<>>& guarded);

    ClientSurvey& m_survey;
    FoundTools& m_tools;
    clients::Action m_action;
    clients::SourceEdit m_edit;
    std::vector<clients::FoundFile> m_files;
    HookedClients m_hooks;
    /// What will be done to the hooks, and later what was.
    std::vector<HookOutcome> m_hookOutcomes;
    QWidgetList m_hookPreviews;
    /// Files that git tracks are skipped until the user chooses them.
    QSet<QString> m_skippedPaths;
    QLabel* m_recommended;
    QScrollArea* m_cards;
    QList<ProtectionCard*> m_serverCards;
    QCheckBox* m_alsoHooks;
    QLabel* m_alsoHooksCaption;
    QCheckBox* m_observe;
    Banner* m_observeNotice;
    QCheckBox* m_guardAll;
    QLabel* m_guardAllCaption;
    Banner* m_notice;
    Banner* m_signInNotice;
    QWidget* m_busy;
    QPushButton* m_cancel = nullptr;
    QPushButton* m_confirm = nullptr;
    bool m_isProbing = false;
};

} // namespace toolsluice::gui
