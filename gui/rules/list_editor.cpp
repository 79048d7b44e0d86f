#include "gui/rules/list_editor.h"

#include "core/base/text.h"
#include "core/json/json.h"
#include "gui/rules/words.h"
#include "gui/widgets/flow_layout.h"
#include "gui/widgets/prompts.h"

namespace toolsluice::gui {

namespace {

constexpr std::size_t chipsAtATime = 100;
constexpr qsizetype maxChipLength = 32;

/// A long text loses its middle, because the end of a folder or a host says more.
QString chipText(const QString& text) {
    const QString shown = visibleText(text.isEmpty() ? QStringLiteral("\"\"") : text);
    return shown.size() <= maxChipLength
               ? shown
               : shown.left(maxChipLength / 3) + u'…' + shown.right(maxChipLength * 2 / 3);
}

} // namespace

ListEditor::ListEditor(const SharedJson& list, OperandStyle style)
    : OperandEditor(list), m_style(std::move(style)), m_flow(new FlowLayout(this)),
      m_more(makeButton({}, "moreItems", ButtonStyle::Link)),
      m_field(new WordField("newItem", tr("Add to the list"))) {
    for (const Json& item : *list) {
        m_items.emplace_back(item);
    }
    m_field->setFont(monoFont());
    m_field->setPlaceholderText(tr("+ %1").arg(m_style.placeholder));
    m_field->setToolTip(tr("Press Enter after each."));
    m_flow->addWidget(m_more);
    m_flow->addWidget(m_field);
    if (!m_style.choices.empty()) {
        addChoiceList();
    }
    if (m_style.offersFolders) {
        addFolderButton();
    }
    showChips(chipsAtATime);

    connect(m_more, &QPushButton::clicked, this, [this] { showChips(m_chips.size() + chipsAtATime); });
    connect(m_field, &QLineEdit::textEdited, this, [this] { emitEdited(m_field); });
    connect(m_field, &QLineEdit::returnPressed, this, &ListEditor::finishTyping);
}

void ListEditor::addChoiceList() {
    auto* list = new WordPicker("choice", tr("Add a listed value"));
    list->addItem(tr("pick"));
    for (const SharedJson& choice : m_style.choices) {
        list->addItem(visibleText(showLiteral(*choice, m_style.notation)));
    }
    connect(list, &QComboBox::activated, this, [this, list](int index) {
        list->setCurrentIndex(0);
        if (index > 0) {
            add(m_style.choices.at(index - 1));
        }
    });
    m_flow->addWidget(list);
}

void ListEditor::addFolderButton() {
    QPushButton* button = makeButton(tr("Choose…"), "chooseFolder", ButtonStyle::Link);
    connect(button, &QPushButton::clicked, this, [this] {
        choosePath(this, {PathKind::Folder, tr("Choose a folder")},
                   [this](const QString& folder) { add(SharedJson(Json(folder))); });
    });
    m_flow->addWidget(button);
}

void ListEditor::showChips(std::size_t count) {
    while (m_chips.size() < std::min(count, m_items.size())) {
        QPushButton* chip = makeChip(m_chips.size());
        m_flow->insertWidget(static_cast<int>(m_chips.size()), chip);
        m_chips.push_back(chip);
    }
    m_more->setText(tr("%1 more…").arg(m_items.size() - m_chips.size()));
    m_more->setVisible(m_chips.size() < m_items.size());
}

QPushButton* ListEditor::makeChip(std::size_t index) {
    const QString text = showLiteral(*m_items.at(index), m_style.notation);
    QPushButton* chip = makeButton(withoutMnemonics(chipText(text)) + QStringLiteral(" ×"), "chip");
    chip->setFont(monoFont());
    chip->setAccessibleName(tr("Remove %1").arg(visibleText(text)));
    chip->setToolTip(plainToolTip(chip->accessibleName()));
    makeInline(chip);
    connect(chip, &QPushButton::clicked, this, [this, chip] { remove(chip); });
    return chip;
}

void ListEditor::add(const SharedJson& item) {
    if (std::ranges::find(m_items, item) == m_items.end()) {
        m_items.push_back(item);
        showChips(m_chips.size() + 1);
    }
    emitEdited(nullptr);
}

void ListEditor::remove(QPushButton* chip) {
    const auto position = std::ranges::find(m_chips, chip);
    m_items.erase(m_items.begin() + (position - m_chips.begin()));
    m_chips.erase(position);
    if (chip->hasFocus()) {
        m_field->setFocus();
    }
    retire(chip);
    emitEdited(nullptr);
}

void ListEditor::finishTyping() {
    if (const std::optional<SharedJson> item = typedItem()) {
        m_field->clear();
        add(*item);
    }
}

std::optional<SharedJson> ListEditor::typedItem() const {
    const QString text = m_field->text().trimmed();
    return text.isEmpty() ? std::nullopt : std::optional(SharedJson(readLiteral(text, m_style.notation)));
}

void ListEditor::emitEdited(const QObject* typedIn) {
    Json list = Json::array();
    for (const SharedJson& item : m_items) {
        list.push_back(*item);
    }
    if (const auto typed = typedItem(); typed && std::ranges::find(m_items, *typed) == m_items.end()) {
        list.push_back(**typed);
    }
    change(SharedJson(std::move(list)), typedIn);
}

} // namespace toolsluice::gui
