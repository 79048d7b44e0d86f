#include "gui/pages/policy/guardrails/chip_field.h"

#include "core/base/text.h"
#include "core/platform/paths.h"
#include "core/policy/guardrails/path_entry.h"
#include "gui/pages/policy/guardrails/card_parts.h"
#include "gui/rules/words.h"
#include "gui/widgets/flow_layout.h"
#include "gui/widgets/prompts.h"

#include <QBoxLayout>
#include <QKeyEvent>
#include <QToolButton>

namespace toolsluice::gui {

ChipField::ChipField(const QString& name, const QString& example,
                     std::function<Result<>(const QString&)> take)
    : m_take(std::move(take)), m_flow(new FlowLayout(nullptr, chipGap)),
      m_add(makeButton(tr("+ add"), "addEntry", ButtonStyle::Link)), m_typing(new QWidget),
      m_field(new QLineEdit), m_enter(makeButton(tr("Add"), "enterEntry")),
      m_problem(paragraph({}, TextStyle::Caption)) {
    constexpr int fieldWidth = 210;
    m_add->setAccessibleName(name);
    m_add->setMinimumHeight(chipLineHeight);
    m_field->setObjectName("newEntry");
    m_field->setAccessibleName(name);
    m_field->setFont(monoFont());
    m_field->setMinimumWidth(fieldWidth);
    m_field->setPlaceholderText(example);
    m_problem->setObjectName("entryProblem");
    setTone(m_problem, Tone::Danger);
    QToolButton* close = makeRemoveButton("closeEntry", tr("Stop adding"));
    makeInline(m_field);
    makeInline(m_enter);

    auto* row = new QHBoxLayout(m_typing);
    row->setContentsMargins(0, 0, 0, 0);
    row->setSpacing(5);
    row->addWidget(m_field, 1);
    row->addWidget(m_enter);
    row->addWidget(close);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(0, 0, 0, 0);
    column->setSpacing(5);
    column->addLayout(m_flow);
    column->addWidget(m_problem);
    m_flow->addWidget(m_add);
    m_flow->addWidget(m_typing);

    connect(m_add, &QPushButton::clicked, this, [this] { setTyping(true); });
    connect(m_enter, &QPushButton::clicked, this, &ChipField::takeTyping);
    connect(close, &QToolButton::clicked, this, [this] { setTyping(false); });
    connect(m_field, &QLineEdit::returnPressed, this, &ChipField::takeTyping);
    connect(m_field, &QLineEdit::textEdited, this, [this] { showProblem({}); });
    setTyping(false);
}

void ChipField::setChips(const QWidgetList& chips) {
    std::ranges::for_each(std::exchange(m_chips, chips), retire);
    for (int index = 0; index < m_chips.size(); ++index) {
        m_flow->insertWidget(index, m_chips[index]);
        m_chips[index]->show();
    }
}

void ChipField::addLink(QWidget* link) {
    m_flow->addWidget(link);
}

void ChipField::hideField() {
    m_field->hide();
    m_enter->hide();
}

bool ChipField::isTyping() const {
    return m_add->isHidden();
}

void ChipField::setTyping(bool isTyping) {
    const bool hadFocus = isAncestorOf(window()->focusWidget());
    m_field->clear();
    showProblem({});
    // The focus moves before its holder is hidden, or Qt would pass it on.
    if (isTyping) {
        m_typing->show();
        (m_field->isHidden() ? m_typing->findChild<QWidget*>("closeEntry") : m_field)->setFocus();
    } else {
        m_add->show();
        if (hadFocus) {
            m_add->setFocus();
        }
    }
    m_add->setVisible(!isTyping);
    m_typing->setVisible(isTyping);
    emit typingChanged();
}

void ChipField::keyPressEvent(QKeyEvent* event) {
    if (event->key() == Qt::Key_Escape && isTyping()) {
        setTyping(false);
    } else {
        QWidget::keyPressEvent(event);
    }
}

bool ChipField::takeTyping() {
    const QString text = m_field->text().trimmed();
    return text.isEmpty() || add(text);
}

bool ChipField::add(const QString& entry) {
    // What is added may hide the link that has the focus.
    keepFocus();
    if (const Result<> taken = m_take(entry); !taken) {
        showProblem(taken.error().message);
        m_field->setFocus();
        return false;
    }
    setTyping(false);
    return true;
}

void ChipField::keepFocus() {
    if (isAncestorOf(window()->focusWidget())) {
        (isTyping() ? static_cast<QWidget*>(m_field) : m_add)->setFocus();
    }
}

void ChipField::showProblem(const QString& problem) {
    setInvalid(m_field, !problem.isEmpty());
    m_field->setAccessibleDescription(visibleText(problem));
    m_problem->setText(visibleText(problem));
    m_problem->setVisible(!problem.isEmpty());
}

bool isProjectFolder(const QString& entry) {
    return entry == u"${project}" || entry == u"${project}/";
}

QPushButton* makeOffer(const QString& text, const QString& entry) {
    QPushButton* button = makeButton("+ " + withoutMnemonics(text), "offer:" + entry, ButtonStyle::Link);
    button->setProperty("offer", true);
    button->setFont(smallFont());
    return button;
}

QPushButton* makeFolderChooser(const std::function<void(const QString&)>& chosen) {
    QPushButton* button = makeButton(ChipField::tr("Choose a folder…"), "chooseFolder", ButtonStyle::Link);
    QObject::connect(button, &QPushButton::clicked, button, [button, chosen] {
        choosePath(button->parentWidget(),
                   {PathKind::Folder, ChipField::tr("Choose a folder"), platform::homeFolder()},
                   [chosen](const QString& folder) {
                       chosen(policy::entryForPath(
                           effects::normalPath(folder, platform::thisSystem),
                           effects::normalPath(platform::homeFolder(), platform::thisSystem)));
                   });
    });
    return button;
}

} // namespace toolsluice::gui
