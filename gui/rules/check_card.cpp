#include "gui/rules/check_card.h"

#include "core/base/text.h"
#include "gui/widgets/controls.h"
#include "gui/widgets/flow_layout.h"

#include <QBoxLayout>
#include <QToolButton>

namespace toolsluice::gui {

QLabel* makeWarningLabel() {
    QLabel* label = paragraph({}, TextStyle::Caption);
    label->setObjectName("warning");
    setTone(label, Tone::Warning);
    label->hide();
    return label;
}

void showWarningsIn(QLabel* label, const QStringList& messages) {
    constexpr qsizetype maxMessageLength = 400;
    QStringList lines;
    for (const QString& message : messages) {
        lines << "▲ " + visibleText(shortened(message, maxMessageLength));
    }
    lines.removeDuplicates();
    label->setText(lines.join('\n'));
    label->setVisible(!lines.isEmpty());
}

CheckCard::CheckCard(const QString& objectName, const QString& removeText, std::optional<QString> message)
    : m_message(std::move(message)), m_frame(makeSurface(Surface::Card)), m_sentences(new QVBoxLayout),
      m_remarks(new QVBoxLayout), m_warnings(makeWarningLabel()), m_fixButton(makeButton({}, "fixWarning")),
      m_links(new FlowLayout(nullptr, 12)) {
    setObjectName(objectName);
    auto* outer = new QVBoxLayout(this);
    outer->setContentsMargins(0, 0, 0, 0);
    outer->addWidget(m_frame);

    auto* row = new QHBoxLayout(m_frame);
    row->setContentsMargins(10, 10, 3, 8);
    row->setSpacing(0);
    auto* column = new QVBoxLayout;
    row->addLayout(column, 1);
    column->setSpacing(6);
    m_sentences->setSpacing(6);
    column->addLayout(m_sentences);
    column->addLayout(m_remarks);
    m_remarks->addWidget(m_warnings);
    m_remarks->addWidget(m_fixButton, 0, Qt::AlignLeft);
    m_fixButton->hide();
    connect(
        m_fixButton, &QPushButton::clicked, this,
        [this] {
            // The copy outlives the card.
            const std::function<void()> fix = m_fix;
            fix();
        },
        Qt::QueuedConnection);
    addMessageField(column);
    column->addLayout(m_links);

    QToolButton* remove = makeRemoveButton("removeCheck", removeText);
    row->addWidget(remove, 0, Qt::AlignTop);
    connect(remove, &QToolButton::clicked, this, &CheckCard::removeRequested);
}

void CheckCard::addMessageField(QVBoxLayout* column) {
    auto* field = new WordField("message", tr("Message for the agent"), m_message.value_or(QString()));
    field->setPlaceholderText(tr("What to tell the agent"));
    field->setToolTip(tr("What the agent is told when this stops a call."));
    column->addWidget(field);
    field->setVisible(m_message.has_value());
    connect(field, &QLineEdit::textEdited, this, [this, field](const QString& text) {
        m_message = text.isEmpty() ? std::nullopt : std::optional(text);
        emit edited(field);
    });

    QPushButton* link = addLink(tr("+ message"), "addMessage");
    link->setVisible(!m_message);
    connect(link, &QPushButton::clicked, this, [field, link] {
        field->show();
        field->setFocus();
        link->hide();
    });
}

QPushButton* CheckCard::addLink(const QString& text, const QString& objectName) {
    QPushButton* link = makeButton(text, objectName, ButtonStyle::Link, m_frame);
    link->setFont(smallFont());
    m_links->insertWidget(0, link);
    return link;
}

void CheckCard::setWarnings(const QStringList& messages) {
    showWarningsIn(m_warnings, messages);
    m_fixButton->hide();
}

void CheckCard::offerFix(const QString& title, const QString& toolTip, std::function<void()> fix) {
    m_fix = std::move(fix);
    m_fixButton->setText(title);
    m_fixButton->setToolTip(toolTip);
    m_fixButton->show();
}

void CheckCard::offerCopy() {
    QPushButton* link = makeButton(tr("Copy to…"), "copyCheck", ButtonStyle::Link, m_frame);
    link->setFont(smallFont());
    link->setToolTip(tr("Give other tools the same."));
    m_links->addWidget(link);
    connect(link, &QPushButton::clicked, this, &CheckCard::copyRequested);
}

void CheckCard::addRemark(QWidget* remark) {
    m_remarks->addWidget(remark);
}

void CheckCard::setHighlighted(bool isHighlighted) {
    setTone(m_frame, isHighlighted ? Tone::Accent : Tone::Neutral);
}

} // namespace toolsluice::gui
