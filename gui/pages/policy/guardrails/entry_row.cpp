#include "gui/pages/policy/guardrails/entry_row.h"

#include "core/base/text.h"
#include "core/policy/guardrails/entry_list.h"
#include "gui/pages/policy/guardrails/card_parts.h"
#include "gui/pages/policy/guardrails/chip_field.h"
#include "gui/pages/policy/guardrails/guardrail_edits.h"
#include "gui/pages/policy/guardrails/guardrail_words.h"
#include "gui/rules/words.h"
#include "gui/widgets/chip.h"
#include "gui/widgets/sheet.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QPlainTextEdit>

namespace toolsluice::gui {

namespace {

constexpr auto projectEntry = u"${project}/";

void showEntryList(QWidget* parent, const QString& title, const QString& caption, const QStringList& lines) {
    auto* sheet = new Sheet(title, "entryList", parent, 620);
    QPlainTextEdit* box = makeCodeBox("entries", title);
    box->setPlainText(visibleText(lines.join('\n'), LineBreaks::Keep));
    box->setMinimumHeight(320);
    sheet->body()->addWidget(paragraph(caption, TextStyle::Muted));
    sheet->body()->addWidget(box, 1);
    sheet->addCancelButton(EntryRow::tr("Close"));
    sheet->open();
}

void showNamedSet(QWidget* parent, const policy::NamedSet& set) {
    const QStringList lines = set.contents();
    const bool hasExceptions =
        std::ranges::any_of(lines, [](const QString& line) { return line.startsWith('!'); });
    showEntryList(parent, set.title,
                  EntryRow::tr("A policy names this set as %1.").arg(set.name) +
                      (hasExceptions ? EntryRow::tr(" A line that starts with ! is an exception.") : ""),
                  lines);
}

Chip* makeEntryChip(policy::GuardrailKind kind, const QString& entry, bool isOwn, QWidget* dialogParent) {
    if (const std::optional<policy::NamedSet> set = policy::findNamedSet(kind, entry)) {
        auto* chip = new Chip(set->title, Chip::Kind::Group, isOwn);
        QObject::connect(chip, &Chip::opened, dialogParent,
                         [dialogParent, named = *set] { showNamedSet(dialogParent, named); });
        return chip;
    }
    if (policy::judges(kind, effects::EffectKind::Write) && isProjectFolder(entry)) {
        return new Chip(EntryRow::tr("The project folder"), Chip::Kind::Words, isOwn);
    }
    return new Chip(kind == policy::GuardrailKind::Sql ? entry.toUpper() : entry, Chip::Kind::Code, isOwn);
}

} // namespace

EntryRow::EntryRow(GuardrailEdits& edits, policy::GuardrailKind kind, policy::Answer list)
    : m_edits(edits), m_kind(kind), m_list(list),
      m_field(new ChipField(tr("Add to %1, %2").arg(wordsFor(kind).title, labelOf(list)),
                            wordsFor(kind).example, [this](const QString& entry) { return add(entry); })),
      m_anyArguments(new QCheckBox(tr("with any arguments"))) {
    constexpr int pillWidth = 56;
    setObjectName(policy::nameOf(kind) + ':' + policy::nameOf(list));
    QLabel* pill = makePill(labelOf(list), toneOf(list));
    pill->setMinimumWidth(std::max(pillWidth, pill->fontMetrics().horizontalAdvance(pill->text()) + 20));
    auto* label = new QVBoxLayout;
    label->setContentsMargins(0, 2, 0, 0);
    label->addWidget(pill, 0, Qt::AlignTop);
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(0, 0, 0, 0);
    row->setSpacing(8);
    row->addLayout(label);
    row->addWidget(m_field, 1);

    m_anyArguments->setObjectName("anyArguments");
    m_field->addLink(m_anyArguments);
    // The kinds of statement are all on offer.
    if (kind == policy::GuardrailKind::Sql) {
        m_field->hideField();
    }
    addOffers();
    connect(m_field, &ChipField::typingChanged, this, &EntryRow::followTyping);
    followTyping();
}

void EntryRow::addOffers() {
    using policy::Answer;
    using policy::GuardrailKind;
    for (const policy::NamedSet& set : policy::namedSetsFor(m_kind)) {
        // Nobody means to allow all that is secret or dangerous.
        if (m_list != Answer::Allow || set.usualList == Answer::Allow || m_kind == GuardrailKind::Hosts) {
            addOffer(set.title, set.name, set.kind == m_kind && set.usualList == m_list);
        }
    }
    if (policy::judges(m_kind, effects::EffectKind::Write)) {
        const bool isUsual = m_list == Answer::Allow;
        addOffer(tr("The project folder"), QString::fromUtf16(projectEntry), isUsual);
        QPushButton* choose = makeFolderChooser(
            [this](const QString& entry) { offer(entry.endsWith('/') ? entry : entry + '/'); });
        m_field->addLink(choose);
        m_offers.push_back({choose, {}, isUsual});
    } else if (m_kind == GuardrailKind::Sql) {
        for (const detect::SqlKind kind : detect::sqlKinds) {
            addOffer(nameOf(kind).toUpper(), nameOf(kind),
                     kind == detect::SqlKind::Select && m_list == Answer::Allow);
        }
    } else if (m_kind == GuardrailKind::Branches && m_list != Answer::Allow) {
        addOffer("main", "main", m_list == Answer::Deny);
        addOffer("master", "master", m_list == Answer::Deny);
    }
}

void EntryRow::addOffer(const QString& text, const QString& entry, bool isUsual) {
    QPushButton* button = makeOffer(text, entry);
    button->setAccessibleName(tr("%1: %2").arg(labelOf(m_list), text));
    connect(button, &QPushButton::clicked, this, [this, entry] { offer(entry); });
    m_field->addLink(button);
    m_offers.push_back({button, entry, isUsual});
}

void EntryRow::offer(const QString& entry) {
    m_anyArguments->setChecked(false);
    m_field->add(entry);
}

void EntryRow::followTyping() {
    m_anyArguments->setChecked(false);
    m_anyArguments->setVisible(m_field->isTyping() && m_kind == policy::GuardrailKind::Commands &&
                               m_list == policy::Answer::Allow);
    showOffers();
}

void EntryRow::showOffers() {
    for (const Offer& offer : m_offers) {
        const auto holdsIt = [&](const QStringList& entries) { return entries.contains(offer.entry); };
        const bool isInForce = std::ranges::any_of(m_own.entriesByAnswer, holdsIt) ||
                               (m_list != policy::Answer::Allow &&
                                std::ranges::any_of(m_inherited, holdsIt, &InheritedEntries::entries));
        offer.button->setVisible(m_field->isTyping() ? !holdsIt(m_own.entries(m_list))
                                                     : offer.isUsual && !isInForce);
    }
}

bool EntryRow::takeTyping() {
    return m_field->takeTyping();
}

Result<> EntryRow::add(const QString& text) {
    const QString entry = m_anyArguments->isChecked() && !text.endsWith(" *") ? text + " *" : text;
    return policy::checkEntry(m_kind, m_list, entry).map([&] {
        emit adding();
        m_edits.addEntry(m_kind, m_list, entry);
    });
}

void EntryRow::remove(qsizetype index) {
    m_field->keepFocus();
    m_edits.removeEntry(m_kind, m_list, index);
}

void EntryRow::showEntries(const policy::Guardrail& own, const std::vector<InheritedEntries>& inherited) {
    const bool hasChanged = own.entries(m_list) != m_own.entries(m_list) || inherited != m_inherited;
    m_own = own;
    m_inherited = inherited;
    if (hasChanged) {
        listChips();
    }
    showOffers();
}

/// Of a long list it shows the end, where new entries go.
QWidgetList EntryRow::makeChips(const QStringList& entries, bool isOwn) {
    QWidgetList chips;
    const qsizetype first = std::max<qsizetype>(0, entries.size() - mostChips);
    if (first > 0) {
        QPushButton* more = makeButton(tr("%L1 more…").arg(first), "moreEntries", ButtonStyle::Link);
        connect(more, &QPushButton::clicked, this, [this, entries, isOwn] {
            showEntryList(this, tr("%1: %2").arg(wordsFor(m_kind).title, labelOf(m_list)),
                          isOwn ? tr("The JSON tab edits a list of this length.") : QString(), entries);
        });
        chips << more;
    }
    for (qsizetype index = first; index < entries.size(); ++index) {
        Chip* chip = makeEntryChip(m_kind, entries[index], isOwn, this);
        connect(chip, &Chip::removed, this, [this, index] { remove(index); });
        chips << chip;
    }
    return chips;
}

void EntryRow::listChips() {
    QWidgetList chips;
    for (const InheritedEntries& layer : m_inherited) {
        chips << makeChips(layer.entries, false);
        if (layer.coversTheRest) {
            chips << new Chip(wordsFor(m_kind).otherwise, Chip::Kind::Words, false);
        }
        chips << makeOriginLabel(layer.origin);
    }
    chips << makeChips(m_own.entries(m_list), true);
    m_field->setChips(chips);
}

} // namespace toolsluice::gui
