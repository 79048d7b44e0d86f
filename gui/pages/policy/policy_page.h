#pragma once

#include "gui/pages/policy/guardrails/policy_lists.h"

#include <QWidget>

#include <functional>

class QAction;
class QHBoxLayout;
class QUndoStack;
class QVBoxLayout;

namespace toolsluice::gui {

class Banner;
class DraftApplier;
class DraftNotices;
class DraftWarnings;
class GuardrailsView;
class JsonView;
class PageTabs;
class PolicyBuilder;
class PolicyDraft;
class PolicyExchange;
class SandboxView;
class Workspace;

/// The page for one server: its tools, their risk, and the policy being built for them.
class PolicyPage : public QWidget {
    Q_OBJECT

public:
    /// With an empty `server`, it edits the policy for every server, and has no Tools tab.
    PolicyPage(Workspace& workspace, QString server, QWidget* parent = nullptr);

    QString server() const;
    /// The file of the policy that is shown. Empty if the server has none yet.
    QString policyPath() const;
    /// The draft is the same object whichever policy is shown.
    PolicyDraft& draft() const { return *m_draft; }

    /// Adds a tab to the right of History.
    void addTab(const QString& label, QWidget* view);
    /// Adds a widget under Try it, or on the Tools tab among the notices. It shows and hides itself,
    /// and can follow draft().
    void addNotice(Banner* notice);
    /// Adds a widget under the header, on every tab. It shows and hides itself.
    void addBanner(QWidget* banner);
    /// Adds a control before the footer's links.
    void addFooterControl(QWidget* control);

    /// Shows the policy at `path`, or the server's for an empty one, and then runs `shown`. If another policy
    /// has a draft, the user is asked first, and may cancel.
    void showPolicy(const QString& path, const std::function<void()>& shown = {});

    /// Whether there are edits that have not been applied.
    bool hasDraft() const;
    /// Starts to write the draft, after a review if it is looser, and runs `applied` once that has succeeded.
    /// Returns false if it is refused at once. After any failure the draft is kept and the page says why, so
    /// show the page.
    bool apply(const std::function<void()>& applied = {});
    void discard();

    QUndoStack* undoStack() const;
    /// Open, paste, export and portable export, for the File menu.
    QList<QAction*> fileActions() const;

    /// Brings up the rule that a decision names, such as "/tools/write_file/require/0" or
    /// "machine:/guardrails/files/otherwise". With no `path`, in the policy that is shown.
    void showRule(const QString& pointer, const QString& path = {});
    void showTool(const QString& name);
    /// Adds entries that were given on another page to the draft, and shows them.
    void addEntries(const ListAddition& addition);
    /// Calls showPolicy(), and turns to its guardrails.
    void showGuardrails(const QString& path);
    /// The same for its sandbox, whose switch it then uses.
    void turnOnSandbox(const QString& path);
    /// Turns to the tools, and opens the review of those that have changed.
    void showToolChanges();
    /// Asks for a test call of the selected tool.
    void requestTestCall();

signals:
    void draftChanged(bool hasDraft);
    /// `tool` is empty if none is selected.
    void testCallRequested(const QString& tool);
    void connectClientRequested();
    void editServerRequested();
    void removeServerRequested();
    void serverRequested(const QString& name);
    /// These entries count only in the policy for every server.
    void everyServerAdditionRequested(const toolsluice::gui::ListAddition& addition);

protected:
    void showEvent(QShowEvent* event) override;

private:
    QWidget* makeHeader(Workspace& workspace);
    QWidget* makeFooter(Workspace& workspace);
    void followTab();
    void showLayerRule(const QString& name);
    bool isOfSandbox(const QString& pointer) const;
    bool checkDraft();

    QString m_server;
    PolicyDraft* m_draft;
    DraftNotices* m_notices;
    DraftApplier* m_applier;
    PolicyExchange* m_exchange;
    DraftWarnings* m_warnings;
    GuardrailsView* m_guardrails;
    /// Null on the page for every server.
    PolicyBuilder* m_builder;
    /// Null for a client's own tools.
    QWidget* m_sandboxTab = nullptr;
    /// It is made when its tab is first shown.
    SandboxView* m_sandbox = nullptr;
    JsonView* m_json;
    PageTabs* m_tabs;
    QWidget* m_header;
    QVBoxLayout* m_banners;
    /// They move to the tab that is shown.
    QList<Banner*> m_addedNotices;
    QHBoxLayout* m_footerControls;
};

} // namespace toolsluice::gui
