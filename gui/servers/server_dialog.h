#pragma once

#include "core/clients/source_edit.h"
#include "core/mcp/client/discovery.h"
#include "core/store/config/config.h"
#include "gui/widgets/sheet.h"

class QLineEdit;

namespace toolsluice::gui {

class Banner;
class SignInPanel;
class SourceForm;
class Workspace;

/// Adds a server, or changes how one starts. It is saved once its tools have been listed.
class ServerDialog : public Sheet {
    Q_OBJECT

public:
    /// `server` fills the form. If it is registered, it is edited; otherwise it is added.
    ServerDialog(Workspace& workspace, const std::optional<store::Server>& server, QWidget* parent);

    /// Does what the primary button does.
    void discover();

signals:
    void saved(const QString& name);
    /// After saved(), for a registered server that now starts another way.
    void sourceEdited(const QString& name, const toolsluice::clients::SourceEdit& edit);

private:
    QWidget* makeProgressRow();
    QString suggestedName() const;
    Result<store::Server> describedServer() const;
    void save(const store::Server& server, const std::vector<Tool>& tools);
    void finish(const store::Server& server, const mcp::DiscoveryOutcome& outcome);
    void setDiscovering(bool isDiscovering);
    void showFailure(const mcp::DiscoveryFailure& failure);

    Workspace& m_workspace;
    store::Server m_original;
    bool m_isEdit;
    SourceForm* m_form;
    QLineEdit* m_name;
    QLabel* m_progressText;
    QWidget* m_progress;
    Banner* m_problem;
    SignInPanel* m_signIn;
    QPlainTextEdit* m_stderr;
    QPushButton* m_save = nullptr;
    std::unique_ptr<mcp::Discovery> m_discovery;
};

} // namespace toolsluice::gui
