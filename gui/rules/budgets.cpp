#include "gui/rules/budgets.h"

#include <QSet>

namespace toolsluice::gui {

bool shareTotal(const policy::Limit& one, const policy::Limit& other) {
    return one.counter == other.counter && one.window == other.window && one.scope == other.scope;
}

std::vector<Budget> budgetsOf(const policy::Policy& policy) {
    std::vector<Budget> budgets;
    for (const policy::Limit& limit : policy.allTools.limits) {
        budgets.push_back({&limit, std::nullopt});
    }
    for (const policy::ToolEntry& entry : policy.tools) {
        for (const policy::Limit& limit : entry.checks.limits) {
            budgets.push_back({&limit, entry.name});
        }
    }
    return budgets;
}

QString unusedCounter(const policy::Policy& policy, const QString& wanted) {
    QSet<QString> used;
    for (const Budget& budget : budgetsOf(policy)) {
        used << budget.limit->counter;
    }
    QString counter = wanted;
    for (int number = 2; used.contains(counter); ++number) {
        counter = wanted + '_' + QString::number(number);
    }
    return counter;
}

} // namespace toolsluice::gui
