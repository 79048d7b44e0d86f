#include "gui/widgets/empty_state.h"

#include "core/base/text.h"

#include <QBoxLayout>
#include <QPlainTextEdit>
#include <QProgressBar>

namespace toolsluice::gui {

EmptyState::EmptyState(QWidget* parent)
    : QWidget(parent), m_title(paragraph({}, TextStyle::Title)), m_text(paragraph({}, TextStyle::Muted)),
      m_progress(makeBusyBar()), m_output(makeCodeBox("output", tr("Output"))), m_buttons(new QHBoxLayout) {
    m_title->setObjectName("emptyTitle");
    m_title->setAlignment(Qt::AlignCenter);
    m_text->setObjectName("emptyText");
    m_text->setAlignment(Qt::AlignCenter);
    m_progress->setFixedWidth(220);
    m_progress->hide();
    m_output->setMaximumHeight(170);
    m_output->hide();
    m_buttons->addStretch();
    m_buttons->addStretch();

    auto* content = new QWidget;
    content->setMaximumWidth(540);
    auto* column = new QVBoxLayout(content);
    column->setSpacing(10);
    column->addStretch(2);
    column->addWidget(m_title);
    column->addWidget(m_text);
    column->addWidget(m_progress, 0, Qt::AlignHCenter);
    column->addWidget(m_output);
    column->addSpacing(4);
    column->addLayout(m_buttons);
    column->addStretch(3);

    auto* row = new QHBoxLayout(this);
    row->addStretch();
    row->addWidget(content, 100);
    row->addStretch();
}

void EmptyState::setMessage(const QString& title, const QString& text, const QString& output) {
    m_title->setText(visibleText(title));
    m_text->setText(visibleText(text, LineBreaks::Keep));
    m_output->setPlainText(visibleText(output, LineBreaks::Keep));
    m_output->setVisible(!output.isEmpty());
}

void EmptyState::setBusy(bool isBusy) {
    m_progress->setVisible(isBusy);
}

QPushButton* EmptyState::addButton(const QString& text, const QString& objectName, ButtonStyle style) {
    QPushButton* button = makeButton(text, objectName, style);
    m_buttons->insertWidget(m_buttons->count() - 1, button);
    return button;
}

} // namespace toolsluice::gui
