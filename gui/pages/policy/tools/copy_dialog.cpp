#include "gui/pages/policy/tools/copy_dialog.h"

#include "core/base/text.h"
#include "core/policy/explain/describe.h"
#include "gui/pages/policy/tools/tool_edits.h"
#include "gui/pages/policy/tools/tool_group.h"
#include "gui/state/policy_draft.h"
#include "gui/widgets/sheet.h"

#include <QListWidget>
#include <QVBoxLayout>

namespace toolsluice::gui {

namespace {

QStringList tickedTools(const QListWidget& list) {
    QStringList tools;
    for (int row = 0; row < list.count(); ++row) {
        if (list.item(row)->checkState() == Qt::Checked) {
            tools << list.item(row)->data(Qt::UserRole).toString();
        }
    }
    return tools;
}

bool hasAlready(const policy::RuleSet& own, const policy::RuleSet& one) {
    const auto holds = [](const auto& all, const auto& some) {
        return !some.empty() && std::ranges::count(all, some.front()) > 0;
    };
    return holds(own.limits, one.limits) ||
           std::ranges::any_of(policy::ruleKinds, [&](policy::RuleKind kind) {
               return holds(own.rules(kind), one.rules(kind));
           });
}

} // namespace

void offerToCopy(PolicyDraft& draft, const ToolCatalog& catalog, const policy::RuleSet& checks,
                 QWidget* parent) {
    constexpr qsizetype longestText = 300;
    const ToolGroup all(catalog, toolNamesOf(catalog));
    const std::vector<policy::ToolSetting> settings = policy::settingsOf(draft.policy(), all.tools());
    auto* list = new QListWidget;
    list->setObjectName("copyTargets");
    list->setAccessibleName(Sheet::tr("Tools to copy it to"));
    list->setFont(monoFont());
    list->setSpacing(2);
    int unfit = 0;
    for (qsizetype index = 0; index < all.tools().size(); ++index) {
        const QString& tool = all.tools().at(index);
        const policy::RuleSet* own = settings.at(index).checks;
        if (!all.takesArgumentsOf(tool, checks)) {
            ++unfit;
        } else if (own == nullptr || !hasAlready(ToolGroup::asShared(*own, tool), checks)) {
            auto* item = new QListWidgetItem(visibleText(shortened(tool, longestText)), list);
            item->setData(Qt::UserRole, tool);
            item->setCheckState(Qt::Unchecked);
        }
    }
    auto* sheet = new Sheet(Sheet::tr("Copy to other tools"), "copyDialog", parent, 520);
    sheet->body()->addWidget(paragraph(
        visibleText(shortened(policy::describeChecks(checks).join(". "), longestText)), TextStyle::Strong));
    sheet->body()->addWidget(list, 1);
    list->setHidden(list->count() == 0);
    const QString rest =
        unfit == 0   ? QString()
        : unfit == 1 ? Sheet::tr("1 tool is left out, since it does not take that argument.")
                     : Sheet::tr("%L1 tools are left out, since they do not take that argument.").arg(unfit);
    sheet->body()->addWidget(paragraph(list->count() == 0
                                           ? Sheet::tr("Every tool that it fits has it already.")
                                           : Sheet::tr("Each keeps its state.") + ' ' + rest,
                                       TextStyle::Caption));
    QObject::connect(sheet->addLink(Sheet::tr("Tick all"), "tickAll"), &QPushButton::clicked, list, [list] {
        for (int row = 0; row < list->count(); ++row) {
            list->item(row)->setCheckState(Qt::Checked);
        }
    });
    sheet->addCancelButton(Sheet::tr("Cancel"));
    QObject::connect(sheet->addButton(Sheet::tr("Copy"), "confirmCopy", ButtonStyle::Primary),
                     &QPushButton::clicked, sheet, [&draft, &catalog, sheet, list, checks] {
                         const ToolGroup ticked(catalog, tickedTools(*list));
                         sheet->accept();
                         draft.edit(Sheet::tr("copy a rule"), [&](policy::Policy& policy) {
                             ticked.replaceChecks(policy, {}, checks);
                         });
                     });
    sheet->open();
}

} // namespace toolsluice::gui
