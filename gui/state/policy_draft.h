#pragma once

#include "core/platform/path_watcher.h"
#include "core/policy/compare/changes.h"
#include "core/policy/model/policy.h"
#include "core/store/config/config.h"
#include "core/store/config/file_watch.h"
#include "gui/state/client_projects.h"
#include "gui/state/commands/policy_commands.h"
#include "gui/state/draft_layers.h"

#include <QPointer>

#include <functional>

class QUndoStack;

namespace toolsluice::gui {

class Workspace;

/// A server's policy as it is being edited. It follows the file for as long as there are no edits.
class PolicyDraft : public QObject {
    Q_OBJECT

public:
    enum class FileState {
        Good,
        /// The server has no policy, or its file is gone.
        Missing,
        Unreadable,
        /// The file changed while there were edits.
        Conflict,
    };

    /// A part of the draft that the policy reader would refuse, such as a half-typed pattern.
    struct Fault {
        QString pointer;
        QString message;
    };

    /// The draft as it was typed in the JSON view.
    struct TypedText {
        QString text;
        /// Why the text is not a valid policy. policy() then holds the last valid version.
        std::optional<QString> error;
    };

    /// With an empty `server`, it is the draft of machine.json.
    PolicyDraft(Workspace& workspace, QString server, QObject* parent = nullptr);

    Workspace& workspace() const { return m_workspace; }
    const QString& serverName() const { return m_server; }
    bool isForEveryServer() const { return m_server.isEmpty(); }
    /// Whether the server stands for a client's own tools.
    bool isBuiltIn() const { return server() != nullptr && server()->builtIn; }
    const DraftLayers& layers() const { return *m_layers; }
    /// In the draft or in any layer around it.
    bool hasActiveGuardrail() const;
    ClientProjects& projects() const { return *m_projects; }

    /// The reference stays valid for as long as the draft lives.
    const policy::Policy& policy() const { return m_policy; }
    /// The last version of the file that could be read.
    const policy::Policy& applied() const { return m_base; }
    bool isModified() const { return !m_changes.isEmpty(); }
    /// A sentence for each difference from the file.
    const QStringList& changes() const { return m_changes; }
    /// Whether another layer has guardrails, which read the draft's roles.
    policy::OtherGuardrails otherGuardrails() const;
    std::optional<Fault> fault() const;
    /// This is empty unless the last edit was typed in the JSON view.
    const std::optional<TypedText>& typedText() const { return m_typed; }
    bool hasInvalidText() const { return m_typed && m_typed->error; }

    /// The server, registered or not, or null once it is removed. The pointer is valid until the config
    /// changes.
    const store::Server* server() const;
    /// Empty if the server has no policy.
    QString path() const { return m_file ? m_file->path() : QString(); }
    /// The path of the policy for grants that have none of their own. It is empty if the server has none.
    QString serverPolicyPath() const;
    /// The server has no policy, and gets the recommended one once its tools are listed.
    bool awaitsRecommended() const;
    /// Opens another file, and drops the edits and the undo steps. An empty path opens the server's policy.
    void open(const QString& file);
    /// Keeps the edits.
    void rename(const QString& name, const Reply<Result<QString>>& reply);
    FileState fileState() const { return m_fileState; }
    /// Why the file is Unreadable.
    const QString& fileProblem() const { return m_fileProblem; }

    QUndoStack* undoStack() const { return m_undoStack; }
    /// One undo step, named by `title`. Edits in a row that were typed in the same field share a step.
    void edit(const QString& title, const std::function<void(policy::Policy&)>& change,
              const QObject* typedIn = nullptr);
    void replace(const QString& title, const policy::Policy& policy);
    /// Invalid text is kept too, and can be undone. Consecutive keystrokes share one undo step.
    void takeText(const QString& text, bool isKeystroke);
    /// Goes back to the file's version, as a step that can be undone.
    void discard();

    /// Reads the config and the file now, since their watchers report a moment late.
    void catchUp();
    bool hasSomethingToApply() const;
    /// Whether a write is under way. The draft can be edited meanwhile, but not written again.
    bool isSaving() const { return m_isSaving; }
    /// Starts to write the draft, which must have no fault(). It refuses a file that is Unreadable or in
    /// Conflict.
    Result<> apply(const Reply<Result<SavedPolicy>>& reply);
    /// Applies over any file, after copying it aside.
    void overwrite(const Reply<Result<SavedPolicy>>& reply);

signals:
    /// The policy has changed.
    void changed();
    /// changes(), path(), fileState() or isSaving() may have changed.
    void statusChanged();

private:
    class Step;

    void show(const policy::Policy& policy, const std::optional<TypedText>& typed = std::nullopt);
    /// The path(), or else where the first file will be made.
    QString placeOfFile() const;
    void followFile();
    void takeFile();
    void takeVersion(policy::Policy version);
    void updateStatus();
    void write(bool overwrites, const Reply<Result<SavedPolicy>>& reply);
    void takeSaved(const policy::Policy& written, const Result<SavedPolicy>& saved);

    Workspace& m_workspace;
    QString m_server;
    /// Empty to follow the server's policy.
    QString m_chosenPath;
    policy::Policy m_policy;
    std::optional<TypedText> m_typed;
    policy::Policy m_base;
    /// The edits were made to an earlier version than `m_base`.
    bool m_hasConflict = false;
    QStringList m_changes;
    std::optional<store::FileWatch> m_file;
    FileState m_fileState = FileState::Missing;
    QString m_fileProblem;
    platform::PathWatcher m_watcher;
    QUndoStack* m_undoStack;
    DraftLayers* m_layers;
    ClientProjects* m_projects;
    QPointer<const QObject> m_lastTypedIn;
    bool m_isSaving = false;
};

} // namespace toolsluice::gui
