#pragma once

#include "core/policy/format/reader.h"
#include "gui/widgets/theme.h"

#include <QObject>

#include <functional>

class QAction;
class QMimeData;

namespace toolsluice::gui {

class PolicyDraft;
class ToolCatalog;

/// Brings a policy into the draft from a file, the clipboard or a drop on the page, and exports the draft.
class PolicyExchange : public QObject {
    Q_OBJECT

public:
    /// `checkDraft` says whether the draft can be written, and tells the user why not.
    PolicyExchange(PolicyDraft& draft, const ToolCatalog& catalog, std::function<bool()> checkDraft,
                   QWidget* page);

    QAction* openAction() const { return m_open; }
    QAction* pasteAction() const { return m_paste; }
    QAction* exportAction() const { return m_export; }
    QAction* portableAction() const { return m_portable; }

signals:
    void reported(Tone tone, const QString& text);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    QAction* makeAction(const QString& text, const QString& objectName, void (PolicyExchange::*run)());
    void chooseFileToOpen();
    void open(const QString& path);
    void paste();
    void openOffered(const QMimeData* data);
    void adopt(const QString& name, const policy::ReadResult& read);
    void exportWhole();
    void exportPortable();
    void save(const policy::Policy& policy);

    PolicyDraft& m_draft;
    const ToolCatalog& m_catalog;
    std::function<bool()> m_checkDraft;
    QWidget* m_page;
    QAction* m_open;
    QAction* m_paste;
    QAction* m_export;
    QAction* m_portable;
};

} // namespace toolsluice::gui
