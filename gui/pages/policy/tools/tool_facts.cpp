#include "gui/pages/policy/tools/tool_facts.h"

#include "core/base/text.h"
#include "core/policy/explain/describe.h"
#include "core/policy/presets/merge.h"
#include "gui/pages/policy/tools/attack_guide.h"
#include "gui/pages/policy/tools/changes_dialog.h"
#include "gui/pages/policy/tools/preset_menu.h"
#include "gui/state/policy_draft.h"
#include "gui/widgets/banner.h"
#include "gui/widgets/controls.h"
#include "gui/widgets/flow_layout.h"
#include "gui/widgets/risk_badge.h"

#include <QBoxLayout>
#include <QMenu>
#include <QScrollArea>

namespace toolsluice::gui {

namespace {

constexpr qsizetype descriptionPreview = 180;
constexpr qsizetype longestDescription = 20'000;

/// A long description is folded.
void addDescription(QVBoxLayout* column, const QString& description) {
    const QString preview = shortened(description.simplified(), descriptionPreview);
    QLabel* label = description.isEmpty()
                        ? paragraph(ToolFacts::tr("The server gives no description."), TextStyle::Muted)
                        : paragraph(visibleText(preview));
    label->setObjectName("toolDescription");
    column->addWidget(label);
    if (preview != description.simplified()) {
        QPushButton* more = makeButton(ToolFacts::tr("Show all"), "unfoldDescription", ButtonStyle::Link);
        column->addWidget(more);
        QObject::connect(more, &QPushButton::clicked, label, [label, more, description] {
            label->setText(
                visibleText(shortened(description.trimmed(), longestDescription), LineBreaks::Keep));
            more->hide();
        });
    }
}

QString recommendationInWords(const policy::BadgedTool& tool) {
    const std::vector<policy::Limit> limits = policy::recommendedEntry(tool).checks.limits;
    if (const std::optional<QString> reason = policy::reasonToAsk(tool)) {
        return (limits.empty() ? ToolFacts::tr("ask first, as %1") : ToolFacts::tr("ask when %1"))
            .arg(*reason);
    }
    return limits.empty() ? ToolFacts::tr("allow") : policy::describeAllowance(limits.front());
}

} // namespace

ToolFacts::ToolFacts(PolicyDraft& draft, ToolCatalog& catalog, CatalogTool entry, QWidget* parent)
    : QWidget(parent), m_draft(draft), m_catalog(catalog), m_entry(std::move(entry)),
      m_column(new QVBoxLayout(this)), m_about(new QVBoxLayout(new QWidget)) {
    for (QVBoxLayout* column : {m_column, m_about}) {
        column->setContentsMargins(0, 0, 0, 0);
        column->setSpacing(6);
    }
    addBadge();
    addDescription(m_about, m_entry.isBuiltIn() && m_entry.tool.description.isEmpty()
                                ? tr("New to Toolsluice. It is judged by the names of its arguments.")
                                : m_entry.tool.description);
    addNotices();
    addWhy();
    addOffers();
    connect(&draft, &PolicyDraft::changed, this, &ToolFacts::followDraft);
    followDraft();
}

QWidget* ToolFacts::dialogParent() const {
    QWidget* ancestor = parentWidget();
    while (ancestor && !qobject_cast<QScrollArea*>(ancestor)) {
        ancestor = ancestor->parentWidget();
    }
    return ancestor ? ancestor->parentWidget() : nullptr;
}

void ToolFacts::addBadge() {
    auto* badge = new RiskBadge;
    badge->setObjectName("toolBadge");
    badge->setCategory(m_entry.assessment.category);
    badge->setToolTip(plainToolTip(risk::meaningOf(m_entry.assessment.category)));

    QPushButton* change = makeButton(withRoomForArrow(tr("Change") + ' '), "changeBadge", ButtonStyle::Link);
    change->setAccessibleName(tr("Change the badge"));
    auto* menu = new QMenu(change);
    menu->setToolTipsVisible(true);
    change->setMenu(menu);
    const auto offer = [&](const QString& text, std::optional<risk::Category> category) {
        return menu->addAction(text, &m_catalog, [catalog = &m_catalog, name = m_entry.tool.name, category] {
            catalog->chooseBadge(name, category);
        });
    };
    for (const risk::Category category : risk::categories) {
        offer(badgeLabel(category), category)->setToolTip(plainToolTip(risk::meaningOf(category)));
    }
    menu->addSeparator();
    offer(tr("As its definition suggests"), std::nullopt)->setEnabled(m_entry.chosenBadge.has_value());

    auto* row = new QHBoxLayout;
    row->setSpacing(8);
    row->addWidget(badge);
    row->addWidget(change);
    row->addStretch();
    m_column->addLayout(row);
}

void ToolFacts::addNotices() {
    const auto addBanner = [this](const QString& name, Tone tone, const QString& text) {
        auto* banner = new Banner(this);
        banner->setObjectName(name);
        banner->showMessage(tone, text);
        m_column->addWidget(banner);
        return banner;
    };
    if (m_entry.mark == ToolMark::New) {
        addBanner("newNotice", Tone::Accent, tr("New: the server did not list it at first."));
    } else if (m_entry.mark != ToolMark::None) {
        Banner* banner =
            m_entry.mark == ToolMark::Withheld
                ? addBanner("changeNotice", Tone::Danger, tr("Withheld until you accept its change."))
                : addBanner("changeNotice", Tone::Warning, tr("Its definition has changed."));
        connect(banner->addButton(tr("Review…"), "reviewChange", ButtonStyle::Link), &QPushButton::clicked,
                this, [this] { (new ChangesDialog(m_catalog, m_entry.tool.name, dialogParent()))->open(); });
    }
    QStringList warnings;
    for (const risk::PoisonWarning& warning : m_entry.warnings) {
        warnings << warning.message;
    }
    if (!warnings.isEmpty()) {
        Banner* banner =
            addBanner("poisonWarning", Tone::Danger, tr("It may be poisoned. %1").arg(warnings.join(' ')));
        connect(banner->addButton(tr("Hide…"), "hidePoisoned", ButtonStyle::Link), &QPushButton::clicked,
                this, [this] { showGuide(policy::AttackPattern::ToolPoisoning); });
    }
}

void ToolFacts::addWhy() {
    m_about->addSpacing(9);
    m_about->addWidget(plainLabel(tr("Why it needs a policy"), TextStyle::Section));
    QLabel* reasons = paragraph(visibleText(m_entry.assessment.reasons.join(' ')) + ' ' +
                                policy::dangerOf(m_entry.assessment.category));
    reasons->setObjectName("toolReasons");
    m_about->addWidget(reasons);

    auto* patterns = new FlowLayout(nullptr, 3);
    patterns->addWidget(plainLabel(tr("Open to:")));
    const auto applying = policy::attackPatternsOf(m_entry.tool, m_entry.assessment.category);
    for (const policy::AttackPattern pattern : applying) {
        const policy::GuideEntry guide = policy::guideEntryOf(pattern);
        QPushButton* link = makeButton(guide.title.toLower() + (pattern == applying.back() ? "" : ","),
                                       "pattern:" + guide.title, ButtonStyle::Link);
        link->setToolTip(plainToolTip(guide.howItHappens));
        connect(link, &QPushButton::clicked, this, [this, pattern] { showGuide(pattern); });
        patterns->addWidget(link);
    }
    m_about->addLayout(patterns);
}

void ToolFacts::addOffers() {
    m_recommended = makeButton(tr("Use recommended: %1").arg(recommendationInWords(m_entry.badged())),
                               "useRecommendedRule");
    m_recommended->setToolTip(plainToolTip(tr("Sets its state and its rate, and keeps its other rules.")));
    QPushButton* only = makeButton(tr("Only this tool, rate-limited…"), "onlyThisTool");
    m_alreadyRecommended = plainLabel(tr("✓ Has the recommended rule"), TextStyle::Caption, about());
    auto* row = new FlowLayout(nullptr, 8);
    row->addWidget(m_alreadyRecommended);
    for (QPushButton* button : {m_recommended, only}) {
        makeInline(button);
        button->setFont(smallFont());
        row->addWidget(button);
    }
    m_about->addLayout(row);

    connect(m_recommended, &QPushButton::clicked, this, &ToolFacts::useRecommended);
    connect(only, &QPushButton::clicked, this, [this] {
        const policy::BadgedTool tool = m_entry.badged();
        const QString summary = tr("Allows %1 at %2, and denies every other tool.")
                                    .arg(shortened(tool.name, descriptionPreview),
                                         policy::describeAllowance(policy::recommendedLimit(tool)));
        offerPreset(m_draft, {tr("Only this tool, rate-limited"), summary, policy::onlyThisToolPolicy(tool)},
                    dialogParent());
    });
}

void ToolFacts::showGuide(policy::AttackPattern pattern) {
    showAttackGuide(m_draft, pattern, m_entry.badged(), dialogParent());
}

void ToolFacts::useRecommended() {
    const policy::BadgedTool tool = m_entry.badged();
    m_draft.edit(tr("use the recommended rule"), [&](policy::Policy& policy) {
        policy::RuleSet& checks = policy::editChecks(policy, tool.name);
        checks = policy::recommendedChecks(tool, &checks);
    });
}

void ToolFacts::followDraft() {
    const policy::BadgedTool tool = m_entry.badged();
    const policy::RuleSet* checks = policy::settingOf(m_draft.policy(), tool.name).checks;
    // The recommended policy for built-in tools names none of them.
    const bool hasIt = checks != nullptr
                           ? *checks == policy::recommendedChecks(tool, checks)
                           : tool.isBuiltIn && policy::settingOf(m_draft.policy(), tool.name).state ==
                                                   policy::ToolState::Allow;
    // The recommendation follows the badge alone, which a poisoned definition cannot be trusted for.
    const bool isAdvisable = m_entry.warnings.empty();
    m_recommended->setVisible(isAdvisable && !hasIt);
    m_alreadyRecommended->setVisible(isAdvisable && hasIt);
}

} // namespace toolsluice::gui
