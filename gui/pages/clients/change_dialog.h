#pragma once

#include "gui/pages/clients/found_tools.h"
#include "gui/widgets/sheet.h"

class QCheckBox;
class QScrollArea;

namespace toolsluice::gui {

class Banner;
class ProtectionCard;

/// Shows exactly what protecting or restoring will do to the clients' files, and then does it.
class ChangeDialog : public Sheet {
    Q_OBJECT

public:
    ChangeDialog(ClientSurvey& survey, FoundTools& tools, clients::Action action, const ServerChoice& choice,
                 QWidget* parent);

signals:
    /// Every chosen entry was changed.
    void completed();

private:
    void showPreview(const std::vector<FileOutcome>& outcomes);
    QWidget* makeFileCard(const FileOutcome& outcome, bool isTracked);
    void confirm();
    void performOnceProbed();
    void perform();
    void showOutcome(const std::vector<FileOutcome>& outcomes);

    ClientSurvey& m_survey;
    FoundTools& m_tools;
    clients::Action m_action;
    std::vector<clients::FoundFile> m_files;
    /// Those that git tracks, until the user chooses them.
    QSet<QString> m_skippedPaths;
    QScrollArea* m_cards;
    QList<ProtectionCard*> m_serverCards;
    QCheckBox* m_observe;
    Banner* m_notice;
    Banner* m_signInNotice;
    QWidget* m_busy;
    QPushButton* m_cancel = nullptr;
    QPushButton* m_confirm = nullptr;
    bool m_isProbing = false;
};

} // namespace toolsluice::gui
