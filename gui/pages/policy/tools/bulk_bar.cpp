#include "gui/pages/policy/tools/bulk_bar.h"

#include "core/policy/explain/describe.h"
#include "gui/rules/budgets.h"
#include "gui/rules/literals.h"
#include "gui/rules/words.h"
#include "gui/widgets/controls.h"
#include "gui/widgets/flow_layout.h"

#include <QVBoxLayout>

namespace toolsluice::gui {

BulkBar::BulkBar(QWidget* parent) : QWidget(parent), m_count(plainLabel({}, TextStyle::Strong)) {
    setObjectName("bulkBar");
    QVBoxLayout* column = fillWithCard(this);
    setTone(column->parentWidget(), Tone::Accent);
    column->addLayout(makeStateLine());
    column->addLayout(makeRateLine());
    hide();
}

void BulkBar::setCount(qsizetype count) {
    m_count->setText(tr("%1 tools selected").arg(count));
    setVisible(count > 1);
}

FlowLayout* BulkBar::makeStateLine() {
    using policy::ToolState;
    auto* line = new FlowLayout;
    m_count->setContentsMargins(0, 0, 6, 0);
    line->addWidget(m_count);
    for (const auto& [state, name] : {std::pair{ToolState::Allow, "bulkAllow"},
                                      {ToolState::Ask, "bulkAsk"},
                                      {ToolState::Deny, "bulkDeny"},
                                      {ToolState::Hide, "bulkHide"}}) {
        QPushButton* button = makeButton(policy::describe(state), name);
        connect(button, &QPushButton::clicked, this, [this, chosen = state] { emit stateChosen(chosen); });
        line->addWidget(button);
    }
    return line;
}

FlowLayout* BulkBar::makeRateLine() {
    auto* max = new WordField("bulkMax", tr("Most calls for each tool"), showNumber(startingRate));
    auto* window = new WordPicker("bulkWindow", tr("Window"));
    for (const Duration length : namedWindows) {
        window->addItem(policy::describeWindow(length));
    }
    QPushButton* set = makeButton(tr("Set limit"), "bulkSetRate");
    QPushButton* remove = makeButton(tr("Remove limit"), "bulkRemoveRate", ButtonStyle::Link);
    connect(max, &QLineEdit::textChanged, this, [max, set](const QString& text) {
        set->setEnabled(readNumber(text).value_or(-1) >= 0);
        setInvalid(max, !set->isEnabled());
    });
    connect(max, &QLineEdit::returnPressed, set, &QPushButton::click);
    connect(set, &QPushButton::clicked, this, [this, max, window] {
        emit rateChosen(
            policy::Rate{readNumber(max->text()).value_or(0), namedWindows.at(window->currentIndex())});
    });
    connect(remove, &QPushButton::clicked, this, [this] { emit rateChosen(std::nullopt); });

    auto* line = new FlowLayout;
    for (QWidget* word :
         QWidgetList{plainLabel(tr("Each at most")), max, plainLabel(tr("calls per")), window, set, remove}) {
        line->addWidget(word);
    }
    return line;
}

} // namespace toolsluice::gui
