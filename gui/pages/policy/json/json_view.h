#pragma once

#include "core/policy/format/reader.h"
#include "gui/widgets/theme.h"

#include <QTimer>
#include <QWidget>

class QLabel;
class QListWidget;

namespace toolsluice::gui {

class DraftWarnings;
class JsonEditor;
class PolicyDraft;

/// The draft as text, with its errors or else its warnings. What is typed goes straight into the draft.
class JsonView : public QWidget {
    Q_OBJECT

public:
    JsonView(PolicyDraft& draft, const DraftWarnings& warnings);

    /// Hands the draft what has been typed, which in a long text otherwise waits for a pause.
    void takeTyping();

signals:
    void reported(Tone tone, const QString& text);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void followDraft();
    void findProblems();
    void showProblems(std::vector<policy::Diagnostic> problems, Tone tone);

    PolicyDraft& m_draft;
    const DraftWarnings& m_warnings;
    JsonEditor* m_editor;
    QLabel* m_status;
    QListWidget* m_problems;
    /// The editor's text when it last agreed with the draft.
    QString m_text;
    QTimer m_pause;
    /// Checks may finish out of order, and only the last one is shown.
    int m_lastCheck = 0;
};

} // namespace toolsluice::gui
