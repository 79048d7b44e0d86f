#pragma once

#include <QWidget>

class QHBoxLayout;
class QMenu;
class QPushButton;

namespace toolsluice::gui {

class PolicyDraft;
class PolicyExchange;
class ToolCatalog;

/// The bar across the top of the page: the server's name and what can be done with it and its policy.
class PolicyHeader : public QWidget {
    Q_OBJECT

public:
    PolicyHeader(const QString& server, PolicyDraft& draft, ToolCatalog& catalog,
                 const PolicyExchange& exchange, QWidget* parent = nullptr);

    /// Adds a control after the server's name and the controls added before.
    void addNavigation(QWidget* control);

signals:
    void applyRequested();
    void editServerRequested();
    void removeServerRequested();

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    QPushButton* makeMoreButton(const PolicyExchange& exchange);
    void fitButtons();
    void showChanges();
    void showCatalogState();

    PolicyDraft& m_draft;
    ToolCatalog& m_catalog;
    QHBoxLayout* m_navigation;
    QPushButton* m_recommended;
    QPushButton* m_export;
    QPushButton* m_discard;
    QPushButton* m_apply;
    QMenu* m_presets = nullptr;
    QAction* m_rescan = nullptr;
};

} // namespace toolsluice::gui
