#include "gui/pages/policy/sandbox/sandbox_row.h"

#include "core/base/text.h"
#include "gui/pages/policy/guardrails/card_parts.h"
#include "gui/pages/policy/guardrails/chip_field.h"
#include "gui/rules/words.h"
#include "gui/state/sandbox_draft.h"
#include "gui/widgets/chip.h"

#include <QBoxLayout>

namespace toolsluice::gui {

SandboxRow::SandboxRow(SandboxDraft& sandbox, List list, const QString& key, const QString& title)
    : m_sandbox(sandbox), m_list(list) {
    setObjectName("sandbox:" + key);
    const auto take = [this](const QString& entry) {
        const auto add = [&](const auto& /*parsed*/) {
            m_sandbox.edit([&](policy::SandboxRules& rules) {
                rules.*m_list << entry;
                (rules.*m_list).removeDuplicates();
            });
        };
        return holdsFolders() ? policy::parseSandboxFolder(entry).map(add)
                              : policy::parseSandboxHost(entry).map(add);
    };
    m_field = new ChipField(tr("Add to %1").arg(title), holdsFolders() ? "~/docs" : "api.example.com", take);
    startTitledRow(this, title)->addWidget(m_field, 1);
    if (holdsFolders()) {
        m_projectOffer = makeOfferOf(tr("The project folder"), "${project}");
        m_field->addLink(makeFolderChooser([this](const QString& entry) { m_field->add(entry); }));
    }
}

QPushButton* SandboxRow::makeOfferOf(const QString& text, const QString& entry) {
    QPushButton* offer = makeOffer(text, entry);
    offer->setAccessibleName(tr("%1: %2").arg(findChild<QLabel*>("rowTitle")->text(), text));
    connect(offer, &QPushButton::clicked, this, [this, entry] { m_field->add(entry); });
    m_field->addLink(offer);
    return offer;
}

void SandboxRow::refresh() {
    const policy::SandboxRules& rules = m_sandbox.rules();
    if (std::exchange(m_shown, rules.*m_list) != rules.*m_list) {
        QWidgetList chips;
        for (const QString& entry : std::as_const(m_shown)) {
            auto* chip = isProjectFolder(entry) ? new Chip(tr("The project folder"), Chip::Kind::Words, true)
                                                : new Chip(entry, Chip::Kind::Code, true);
            connect(chip, &Chip::removed, this, [this, entry] {
                m_field->keepFocus();
                m_sandbox.edit([&](policy::SandboxRules& edited) { (edited.*m_list).removeAll(entry); });
            });
            chips << chip;
        }
        m_field->setChips(chips);
    }
    if (m_projectOffer != nullptr) {
        m_projectOffer->setHidden(std::ranges::any_of(m_shown + rules.write, isProjectFolder));
        return;
    }
    // Adding one of them ends the trial, and the others stay on offer.
    const std::optional<SandboxTrial>& trial = m_sandbox.trial();
    QStringList offered = trial ? trial->wantedHosts : m_offered;
    offered.removeIf([this](const QString& entry) { return m_shown.contains(entry); });
    if (std::exchange(m_offered, offered) != offered) {
        std::ranges::for_each(std::exchange(m_hostOffers, {}), retire);
        for (const QString& entry : std::as_const(offered)) {
            constexpr int widest = 300;
            m_hostOffers << makeOfferOf(fontMetrics().elidedText(visibleText(entry), Qt::ElideLeft, widest),
                                        entry);
        }
    }
}

bool SandboxRow::takeTyping() {
    return m_field->takeTyping();
}

} // namespace toolsluice::gui
