#pragma once

#include "gui/pages/policy/guardrails/guardrail_edits.h"

#include <QWidget>

class QLabel;
class QPushButton;
class QScrollArea;
class QVBoxLayout;

namespace toolsluice::gui {

class Banner;
class DraftWarnings;
class EffectTrial;
class GuardrailCard;
class RolesNotice;
class SectionCard;

/// A card for each guardrail that matters to the server, and for results and flows, with Try it beside
/// them.
class GuardrailsView : public QWidget {
    Q_OBJECT

public:
    GuardrailsView(PolicyDraft& draft, ToolCatalog& catalog, const DraftWarnings& warnings);

    /// Brings up the card for a pointer under /guardrails, /roles, /results or /flows.
    void showRule(const QString& pointer);
    /// Whether showRule() is for this pointer.
    bool hasCardFor(const QString& pointer) const;
    /// Adds them to the draft, and brings up their card.
    void addEntries(const ListAddition& addition);
    /// Shows `notice` under Try it.
    void addNotice(QWidget* notice);
    /// Adds the entries that are typed and not yet entered. Returns false if one is refused.
    bool takeTyping();

signals:
    void toolsRequested();
    void editServerRequested();
    void serverRequested(const QString& name);
    void everyServerAdditionRequested(const toolsluice::gui::ListAddition& addition);

protected:
    void showEvent(QShowEvent* event) override;

private:
    QWidget* makeCardColumn(ToolCatalog& catalog);
    QWidget* makeHiddenCardsRow();
    QWidget* makePanel();
    void refresh();
    void showAroundCards();
    void showBlockedNotice();
    void showToolsBeyond(const std::vector<ToolArgument>& arguments);
    void showWarnings();
    GuardrailCard* cardFor(const QString& pointer) const;
    SectionCard* sectionFor(const QString& pointer) const;

    PolicyDraft& m_draft;
    const DraftWarnings& m_warnings;
    GuardrailEdits m_edits;
    QScrollArea* m_scroller = nullptr;
    std::vector<GuardrailCard*> m_cards;
    std::vector<SectionCard*> m_sections;
    QWidget* m_scanNotice = nullptr;
    QWidget* m_discovery = nullptr;
    Banner* m_noCards;
    RolesNotice* m_roles;
    Banner* m_blocked;
    Banner* m_beyond;
    QLabel* m_hiddenCards;
    QPushButton* m_showAll;
    bool m_showsAll = false;
    QWidget* m_panel = nullptr;
    EffectTrial* m_trial;
    QVBoxLayout* m_notices;
    QLabel* m_gaps;
};

} // namespace toolsluice::gui
