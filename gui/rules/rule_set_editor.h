#pragma once

#include "core/policy/model/edit.h"
#include "gui/rules/budgets.h"
#include "gui/rules/words.h"

class QLabel;
class QMenu;
class QVBoxLayout;

namespace toolsluice::gui {

class CheckCard;
class LimitCard;
class RuleCard;

/// The rule or limit that `pointer` leads to, or into.
std::optional<policy::CheckAddress> addressAround(const QString& pointer);

/// The rules and limits of one tool, or of all tools, as a column of cards.
class RuleSetEditor : public SentencePart {
    Q_OBJECT

public:
    /// `policy` must outlive the editor.
    RuleSetEditor(RuleSubject subject, const policy::Policy& policy);

    const RuleSubject& subject() const { return m_subject; }
    policy::RuleSet checks() const;
    /// If the cards already show these checks, they and the focus stay as they are.
    void setChecks(const policy::RuleSet& checks);

    /// Highlights that card alone and returns it; null if there is none.
    QWidget* highlight(const std::optional<policy::CheckAddress>& address);
    /// Null if there is none.
    CheckCard* cardAt(const policy::CheckAddress& address) const;
    /// Shows the warnings that belong to no single card.
    void setWarnings(const QStringList& messages);

signals:
    /// `checks` holds the one rule or limit that is to be copied to other tools.
    void copyRequested(const toolsluice::policy::RuleSet& checks);

private:
    CheckCard* addRule(policy::RuleKind kind, const policy::Rule& rule);
    CheckCard* addLimit(const policy::Limit& limit);
    void adopt(CheckCard* card, int position);
    void remove(CheckCard* card);
    void start(CheckCard* card);
    void listSuggestions(QMenu* menu);

    RuleSubject m_subject;
    const policy::Policy& m_policy;
    std::vector<LimitCard*> m_limits;
    /// As shown. A rule keeps its place when its kind changes.
    std::vector<RuleCard*> m_rules;
    QVBoxLayout* m_cards;
    QLabel* m_warnings;
};

} // namespace toolsluice::gui
