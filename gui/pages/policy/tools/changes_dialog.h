#pragma once

#include "core/risk/change.h"
#include "core/store/tools/tool_changes.h"
#include "gui/widgets/sheet.h"

#include <QTextEdit>

class QListWidget;

namespace toolsluice::gui {

class Banner;
class ToolCatalog;

/// The values that differ between two definitions, side by side. The words that went are struck out, and
/// those that came are bold.
class DiffView : public QTextEdit {
    Q_OBJECT

public:
    explicit DiffView(QWidget* parent = nullptr);

    void setDifferences(const std::vector<risk::Difference>& differences);

protected:
    void changeEvent(QEvent* event) override;

private:
    void fill();

    std::vector<risk::Difference> m_differences;
};

/// The server's setting that withholds a tool on any change.
QWidget* makeAnyChangeBox(ToolCatalog& catalog);

/// Reviews the changes that waited when it was opened. It does not follow the server, so that what is
/// accepted is what was shown.
class ChangesDialog : public Sheet {
    Q_OBJECT

public:
    /// Starts at `tool`, or else at the first that is withheld.
    ChangesDialog(ToolCatalog& catalog, const std::optional<QString>& tool, QWidget* parent);

private:
    void listChanges(int current);
    void showChange();
    void resolveCurrent(bool accepts);
    void acceptRoutine();
    bool isRoutine(const store::ToolChange& change) const;

    ToolCatalog& m_catalog;
    std::vector<store::ToolChange> m_changes;
    QListWidget* m_list;
    QLabel* m_name;
    Banner* m_verdict;
    DiffView* m_diff;
    QPushButton* m_dismiss = nullptr;
    QPushButton* m_acceptRoutine = nullptr;
    QPushButton* m_acceptOne = nullptr;
};

} // namespace toolsluice::gui
