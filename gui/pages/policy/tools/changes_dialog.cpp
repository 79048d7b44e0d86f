#include "gui/pages/policy/tools/changes_dialog.h"

#include "core/base/text.h"
#include "gui/state/tool_catalog.h"
#include "gui/widgets/banner.h"
#include "gui/widgets/controls.h"
#include "gui/widgets/theme.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QEvent>
#include <QListWidget>
#include <QTextTable>

#include <algorithm>

namespace toolsluice::gui {

namespace {

/// How many characters two texts share at either end, in whole words.
struct SharedEnds {
    qsizetype head = 0;
    qsizetype tail = 0;
};

SharedEnds sharedEndsOf(const QString& before, const QString& after) {
    const auto isInWord = [](QChar character) {
        return character.isLetterOrNumber() || character.isSurrogate();
    };
    SharedEnds ends;
    ends.head =
        std::mismatch(before.begin(), before.end(), after.begin(), after.end()).first - before.begin();
    while (ends.head > 0 && isInWord(before[ends.head - 1])) {
        --ends.head;
    }
    ends.tail =
        std::mismatch(before.rbegin(), before.rend() - ends.head, after.rbegin(), after.rend() - ends.head)
            .first -
        before.rbegin();
    while (ends.tail > 0 && isInWord(before[before.size() - ends.tail])) {
        --ends.tail;
    }
    return ends;
}

QTextCharFormat diffFormat(const QFont& font, const QColor& color) {
    QTextCharFormat format;
    format.setFont(font);
    format.setForeground(color);
    return format;
}

QTextCharFormat changedWordsFormat(const ToneColors& colors) {
    QTextCharFormat format = diffFormat(QFont(), colors.text);
    format.setBackground(colors.fill);
    return format;
}

void fillDiffCell(const QTextTableCell& cell, const std::optional<QString>& text, SharedEnds ends,
                  const QTextCharFormat& changed) {
    QTextCursor cursor = cell.firstCursorPosition();
    if (!text) {
        cursor.insertText(DiffView::tr("not there"), diffFormat(smallFont(), theme().muted));
        return;
    }
    const QTextCharFormat same = diffFormat(QFont(), theme().text);
    cursor.insertText(text->first(ends.head), same);
    cursor.insertText(text->sliced(ends.head, text->size() - ends.head - ends.tail), changed);
    cursor.insertText(text->last(ends.tail), same);
}

} // namespace

DiffView::DiffView(QWidget* parent) : QTextEdit(parent) {
    setObjectName("toolDiff");
    setAccessibleName(tr("The accepted and the new definition"));
    setReadOnly(true);
    setTabChangesFocus(true);
    setTextInteractionFlags(Qt::TextSelectableByMouse | Qt::TextSelectableByKeyboard);
}

void DiffView::setDifferences(const std::vector<risk::Difference>& differences) {
    m_differences = differences;
    fill();
}

void DiffView::changeEvent(QEvent* event) {
    QTextEdit::changeEvent(event);
    if (event->type() == QEvent::PaletteChange) {
        fill();
    }
}

void DiffView::fill() {
    QTextCharFormat gone = changedWordsFormat(theme().red);
    gone.setFontStrikeOut(true);
    QTextCharFormat come = changedWordsFormat(theme().green);
    come.setFontWeight(QFont::Bold);
    QTextTableFormat columns;
    columns.setBorder(0);
    columns.setCellSpacing(0);
    columns.setCellPadding(5);
    columns.setColumnWidthConstraints(QList<QTextLength>(2, QTextLength(QTextLength::PercentageLength, 50)));

    clear();
    QTextCursor cursor = textCursor();
    cursor.beginEditBlock();
    QTextTable* table = cursor.insertTable(1 + 2 * static_cast<int>(m_differences.size()), 2, columns);
    const QTextCharFormat heading = diffFormat(semibold(QFont()), theme().muted);
    table->cellAt(0, 0).firstCursorPosition().insertText(tr("Accepted"), heading);
    table->cellAt(0, 1).firstCursorPosition().insertText(tr("Now"), heading);
    QTextTableCellFormat band;
    band.setBackground(theme().raised);
    int row = 1;
    for (const risk::Difference& difference : m_differences) {
        table->mergeCells(row, 0, 1, 2);
        table->cellAt(row, 0).setFormat(band);
        table->cellAt(row, 0).firstCursorPosition().insertText(difference.place,
                                                               diffFormat(monoFont(), theme().text));
        const SharedEnds ends =
            sharedEndsOf(difference.before.value_or(QString()), difference.after.value_or(QString()));
        fillDiffCell(table->cellAt(row + 1, 0), difference.before, ends, gone);
        fillDiffCell(table->cellAt(row + 1, 1), difference.after, ends, come);
        row += 2;
    }
    cursor.endEditBlock();
    moveCursor(QTextCursor::Start);
}

QWidget* makeAnyChangeBox(ToolCatalog& catalog) {
    auto* box = new QCheckBox(ChangesDialog::tr("Withhold a tool on any change"));
    box->setObjectName("withholdOnAnyChange");
    const auto follow = [box, &catalog] { box->setChecked(catalog.withholdsOnAnyChange()); };
    QObject::connect(&catalog, &ToolCatalog::settingChanged, box, follow);
    QObject::connect(box, &QCheckBox::clicked, &catalog, &ToolCatalog::setWithholdsOnAnyChange);
    follow();
    return box;
}

ChangesDialog::ChangesDialog(ToolCatalog& catalog, const std::optional<QString>& tool, QWidget* parent)
    : Sheet(tr("Changed tools"), "changesDialog", parent, 860), m_catalog(catalog),
      m_changes(catalog.unreviewed().changes), m_list(new QListWidget),
      m_name(new ElidedLabel(TextStyle::CodeTitle)), m_verdict(new Banner(this)), m_diff(new DiffView) {
    m_list->setObjectName("changedTools");
    m_list->setAccessibleName(tr("Changed tools"));
    m_list->setFixedWidth(210);
    m_list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_list->setSpacing(2);
    m_verdict->setObjectName("changeVerdict");
    m_diff->setMinimumHeight(280);

    auto* detail = new QVBoxLayout;
    detail->addWidget(m_name);
    detail->addWidget(m_verdict);
    detail->addWidget(m_diff, 1);
    auto* row = new QHBoxLayout;
    row->setSpacing(14);
    row->addWidget(m_list);
    row->addLayout(detail, 1);
    body()->addLayout(row, 1);
    body()->addWidget(makeAnyChangeBox(catalog));

    addCancelButton(tr("Close"))->setFocus();
    m_dismiss = addButton(tr("Dismiss"), "dismissChange");
    m_acceptRoutine = addButton({}, "acceptRoutine");
    m_acceptOne = addButton(tr("Accept this change"), "acceptChange");
    connect(m_dismiss, &QPushButton::clicked, this, [this] { resolveCurrent(false); });
    connect(m_acceptRoutine, &QPushButton::clicked, this, &ChangesDialog::acceptRoutine);
    connect(m_acceptOne, &QPushButton::clicked, this, [this] { resolveCurrent(true); });
    connect(m_list, &QListWidget::currentRowChanged, this, &ChangesDialog::showChange);
    connect(&catalog, &ToolCatalog::settingChanged, this, [this] { listChanges(m_list->currentRow()); });

    std::stable_partition(m_changes.begin(), m_changes.end(),
                          [this](const auto& change) { return !isRoutine(change); });
    const auto named =
        std::ranges::find_if(m_changes, [&](const auto& change) { return change.changed.name == tool; });
    listChanges(named == m_changes.end() ? 0 : static_cast<int>(named - m_changes.begin()));
}

/// This ignores "withhold on any change", or the user would have to accept each tool separately.
bool ChangesDialog::isRoutine(const store::ToolChange& change) const {
    const CatalogTool* entry = m_catalog.find(change.changed.name);
    return !risk::reasonToWithhold(change.assessment,
                                   {.chosenBadge = entry ? entry->chosenBadge : std::nullopt});
}

void ChangesDialog::listChanges(int current) {
    constexpr qsizetype longestName = 100;
    m_list->clear();
    if (m_changes.empty()) {
        accept();
        return;
    }
    for (const store::ToolChange& change : m_changes) {
        m_list->addItem(visibleText(shortened(change.changed.name, longestName)) + '\n' +
                        (m_catalog.reasonToWithhold(change) ? tr("Withheld") : tr("Keeps working")));
    }
    m_list->setVisible(m_changes.size() > 1);
    m_list->setCurrentRow(std::clamp(current, 0, m_list->count() - 1));
    const auto routine =
        std::ranges::count_if(m_changes, [this](const auto& change) { return isRoutine(change); });
    m_acceptRoutine->setText(tr("Accept all %L1 routine changes").arg(routine));
    m_acceptRoutine->setVisible(routine > 1);
}

void ChangesDialog::showChange() {
    const int row = m_list->currentRow();
    if (row < 0 || row >= std::ssize(m_changes)) {
        return;
    }
    const store::ToolChange& change = m_changes.at(row);
    const auto reason = m_catalog.reasonToWithhold(change);
    QStringList lines{reason ? tr("Withheld, because %1. It stays withheld if you leave it. Once you accept, "
                                  "its rules apply as before.")
                                   .arg(*reason)
                             : tr("It keeps working: it is no more severe, and has no new warning.")};
    for (const risk::PoisonWarning& warning : change.assessment.newWarnings) {
        lines << warning.message;
    }
    const CatalogTool* listed = m_catalog.find(change.changed.name);
    const bool isGone = !listed || risk::fingerprintOf(listed->tool) != risk::fingerprintOf(change.changed);
    if (isGone) {
        lines << tr("The server's latest whole list does not have this definition.");
    }
    m_dismiss->setVisible(isGone);
    const bool looksPoisoned = !risk::findPoison(change.changed).empty();
    setButtonStyle(m_acceptOne, looksPoisoned ? ButtonStyle::Normal : ButtonStyle::Primary);
    m_name->setText(visibleText(change.changed.name));
    m_verdict->showMessage(reason ? Tone::Danger : Tone::Neutral, lines.join('\n'));
    m_diff->setDifferences(risk::differencesBetween(change.accepted, change.changed));
}

void ChangesDialog::resolveCurrent(bool accepts) {
    const int row = m_list->currentRow();
    if (row < 0) {
        return;
    }
    if (accepts) {
        m_catalog.accept({.changes = {m_changes.at(row)}});
    } else {
        m_catalog.dismiss(m_changes.at(row));
    }
    m_changes.erase(m_changes.begin() + row);
    listChanges(row);
}

void ChangesDialog::acceptRoutine() {
    const auto routine = std::stable_partition(m_changes.begin(), m_changes.end(),
                                               [this](const auto& change) { return !isRoutine(change); });
    m_catalog.accept({.changes = std::vector(routine, m_changes.end())});
    m_changes.erase(routine, m_changes.end());
    listChanges(0);
}

} // namespace toolsluice::gui
