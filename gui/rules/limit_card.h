#pragma once

#include "core/policy/model/policy.h"
#include "gui/rules/budgets.h"
#include "gui/rules/check_card.h"

class QLabel;
class QMenu;

namespace toolsluice::gui {

/// One limit as a sentence. A number that cannot be read becomes one that the policy reader refuses.
class LimitCard : public CheckCard {
    Q_OBJECT

public:
    /// `subject` and `policy`, which is searched for budgets to share, must outlive the card.
    LimitCard(const policy::Limit& limit, const RuleSubject& subject, const policy::Policy& policy);

    policy::Limit limit() const;

private:
    void showSentences();
    void addAmountWords(FlowLayout* flow);
    void addWindowWords(FlowLayout* flow);
    void addScopeWords(FlowLayout* flow);
    void addBudgetWords(FlowLayout* flow);
    void addCostWords(FlowLayout* flow);
    QWidget* makeNumberField(const QString& objectName, const QString& accessibleName, double number,
                             const std::function<void(std::optional<double>)>& take);
    void takeMeasure(bool isSum);
    void listBudgets(QMenu* menu);
    void showNotes();
    QString problem() const;
    QStringList toolsSharingTotal() const;
    void emitEdited(const QObject* typedIn);

    policy::Limit m_limit;
    const RuleSubject& m_subject;
    const policy::Policy& m_policy;
    QPushButton* m_showDetails;
    QWidget* m_body = nullptr;
    QWidget* m_details = nullptr;
    QLabel* m_note;
};

} // namespace toolsluice::gui
