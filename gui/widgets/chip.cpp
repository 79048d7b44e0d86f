#include "gui/widgets/chip.h"

#include "core/base/text.h"

#include <QHBoxLayout>
#include <QToolButton>

namespace toolsluice::gui {

Chip::Chip(const QString& text, Kind kind, bool isRemovable) {
    constexpr qsizetype longestText = 300;
    constexpr int height = 24;
    const QString shown = visibleText(shortened(text, longestText));
    setObjectName("chip");
    setAccessibleName(shown);
    setProperty("chip", !isRemovable ? "fixed" : kind == Kind::Group ? "group" : "entry");
    setMinimumHeight(height);
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(7, 0, isRemovable ? 1 : 7, 0);
    row->setSpacing(1);

    if (kind == Kind::Group) {
        QPushButton* open = makeButton(withoutMnemonics(shown) + " ▾", "open:" + text, ButtonStyle::Link);
        open->setAccessibleName(tr("Show what “%1” holds").arg(shown));
        open->setFont(smallFont());
        row->addWidget(open);
        connect(open, &QPushButton::clicked, this, &Chip::opened);
    } else {
        auto* label =
            new ElidedLabel(kind == Kind::Code ? TextStyle::Code : TextStyle::Body, Qt::ElideMiddle);
        QFont font = label->font();
        font.setPointSizeF(smallFont().pointSizeF());
        label->setFont(font);
        label->setText(shown);
        row->addWidget(label);
    }
    if (isRemovable) {
        auto* remove = new QToolButton;
        remove->setObjectName("remove:" + text);
        remove->setText(QStringLiteral("×"));
        remove->setAccessibleName(tr("Remove %1").arg(shown));
        remove->setFocusPolicy(Qt::TabFocus);
        remove->setFixedSize(20, 20);
        row->addWidget(remove);
        connect(remove, &QToolButton::clicked, this, &Chip::removed);
    }
}

QLabel* makePill(const QString& text, Tone tone) {
    QLabel* pill = plainLabel(text);
    pill->setFont(semibold(smallFont()));
    pill->setProperty("pill", true);
    pill->setAlignment(Qt::AlignCenter);
    pill->setFixedHeight(std::max(20, pill->fontMetrics().height() + 2));
    pill->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
    setTone(pill, tone);
    return pill;
}

} // namespace toolsluice::gui
