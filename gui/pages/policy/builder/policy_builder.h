#pragma once

#include <QWidget>

#include <optional>

namespace toolsluice::gui {

class Banner;
class DetailPanel;
class DiscoveryPlaceholder;
class DraftWarnings;
class NoticeBar;
class PolicyDraft;
class ToolCatalog;
class ToolList;

/// The tool list and the defaults, with the detail panel beside them.
class PolicyBuilder : public QWidget {
    Q_OBJECT

public:
    PolicyBuilder(PolicyDraft& draft, ToolCatalog& catalog, const DraftWarnings& warnings,
                  QWidget* parent = nullptr);

    std::optional<QString> currentTool() const;
    /// With no name, it shows what holds for all tools.
    void showTool(const std::optional<QString>& name);
    /// `pointer` leads to a rule, or to a place inside one.
    void showRule(const QString& pointer);
    void addNotice(Banner* notice);

signals:
    void editServerRequested();
    /// The rule may be on another tab.
    void ruleRequested(const QString& pointer);

private:
    void showRows();
    void showCurrentTool();
    void adviseOnRules();

    const PolicyDraft& m_draft;
    ToolCatalog& m_catalog;
    const DraftWarnings& m_warnings;
    QWidget* m_noticeRoom;
    NoticeBar* m_notices;
    ToolList* m_list;
    DiscoveryPlaceholder* m_placeholder;
    QWidget* m_panelFrame;
    DetailPanel* m_panel;
};

} // namespace toolsluice::gui
