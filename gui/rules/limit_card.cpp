#include "gui/rules/limit_card.h"

#include "core/base/text.h"
#include "core/policy/explain/describe.h"
#include "core/policy/model/names.h"
#include "gui/rules/argument_picker.h"
#include "gui/rules/comparisons.h"
#include "gui/rules/literals.h"
#include "gui/rules/words.h"
#include "gui/widgets/controls.h"
#include "gui/widgets/flow_layout.h"

#include <QMenu>
#include <QVBoxLayout>

namespace toolsluice::gui {

namespace {

constexpr double unreadableNumber = -1;
constexpr double maxWindowSeconds = 1e12;
constexpr qsizetype maxBudgetsListed = 40;

Duration windowOf(std::optional<double> seconds) {
    if (!seconds || *seconds <= 0 || *seconds > maxWindowSeconds) {
        return Duration::zero();
    }
    return std::chrono::round<Duration>(std::chrono::duration<double>(*seconds));
}

double secondsIn(Duration window) {
    return std::chrono::duration<double>(window).count();
}

} // namespace

LimitCard::LimitCard(const policy::Limit& limit, const RuleSubject& subject, const policy::Policy& policy)
    : CheckCard("limitCard", tr("Remove this limit"), limit.onDeny), m_limit(limit), m_subject(subject),
      m_policy(policy), m_showDetails(addLink(tr("Budget and cost…"), "showBudget")),
      m_note(paragraph({}, TextStyle::Caption)) {
    m_note->setObjectName("problem");
    m_showDetails->setVisible(!limit.increment);
    sentences()->addWidget(m_note);
    showSentences();
    showNotes();
    connect(m_showDetails, &QPushButton::clicked, this, [this] {
        m_details->show();
        m_showDetails->hide();
    });
}

policy::Limit LimitCard::limit() const {
    policy::Limit whole = m_limit;
    whole.onDeny = message();
    return whole;
}

void LimitCard::showSentences() {
    retire(m_body);
    m_body = new QWidget;
    auto* column = new QVBoxLayout(m_body);
    column->setContentsMargins(0, 0, 0, 0);
    auto* sentence = new FlowLayout;
    column->addLayout(sentence);
    addAmountWords(sentence);
    addWindowWords(sentence);
    addScopeWords(sentence);

    m_details = new QWidget;
    auto* details = new FlowLayout(m_details);
    addBudgetWords(details);
    if (!m_limit.incrementFrom) {
        addCostWords(details);
    }
    column->addWidget(m_details);
    m_details->setVisible(!m_showDetails->isVisibleTo(this));
    sentences()->insertWidget(0, m_body);
}

QWidget* LimitCard::makeNumberField(const QString& objectName, const QString& accessibleName, double number,
                                    const std::function<void(std::optional<double>)>& take) {
    auto* field = new WordField(objectName, accessibleName, number < 0 ? QString() : showNumber(number));
    connect(field, &QLineEdit::textEdited, this, [this, field, take](const QString& text) {
        take(readNumber(text));
        emitEdited(field);
    });
    return field;
}

void LimitCard::addAmountWords(FlowLayout* flow) {
    flow->addWidget(plainLabel(tr("At most")));
    QWidget* max = makeNumberField("max", tr("Maximum"), m_limit.max, [this](std::optional<double> number) {
        m_limit.max = number.value_or(unreadableNumber);
    });
    flow->addWidget(max);
    setFocusProxy(max);

    auto* measure = new WordPicker("measure", tr("What is counted"));
    measure->addItems({tr("calls"), tr("in total of")});
    measure->setCurrentIndex(m_limit.incrementFrom ? 1 : 0);
    connect(measure, &QComboBox::activated, this, [this](int index) { takeMeasure(index == 1); });
    flow->addWidget(measure);

    if (m_limit.incrementFrom) {
        auto* argument = new ArgumentPicker(m_subject.arguments, ArgumentPicker::Offer::SingleNumbers,
                                            *m_limit.incrementFrom);
        QLabel* unit = makeUnitLabel();
        showUnit(unit, argumentAt(m_subject.arguments, argument->path()));
        flow->insertWidget(flow->indexOf(measure), unit);
        connect(argument, &SentencePart::edited, this, [this, argument, unit](const QObject* typedIn) {
            m_limit.incrementFrom = argument->path();
            showUnit(unit, argumentAt(m_subject.arguments, argument->path()));
            emitEdited(typedIn);
        });
        flow->addWidget(argument);
    }
}

void LimitCard::addWindowWords(FlowLayout* flow) {
    auto* picker = new WordPicker("window", tr("Window"));
    for (const Duration window : policy::namedWindows) {
        picker->addItem(policy::describeWindow(window));
    }
    picker->addItem(tr("period of"));
    const auto named = std::ranges::find(policy::namedWindows, m_limit.window);
    picker->setCurrentIndex(static_cast<int>(named - policy::namedWindows.begin()));

    auto* custom = new QWidget;
    auto* words = new FlowLayout(custom);
    words->addWidget(
        makeNumberField("seconds", tr("Window in seconds"), secondsIn(m_limit.window),
                        [this](std::optional<double> seconds) { m_limit.window = windowOf(seconds); }));
    words->addWidget(plainLabel(tr("seconds")));

    flow->addWidget(plainLabel(tr("per")));
    flow->addWidget(picker);
    flow->addWidget(custom);
    custom->setVisible(named == policy::namedWindows.end());
    connect(picker, &QComboBox::activated, this, [this, custom](std::size_t index) {
        custom->setVisible(index == policy::namedWindows.size());
        if (index < policy::namedWindows.size()) {
            m_limit.window = policy::namedWindows.at(index);
            custom->findChild<QLineEdit*>()->setText(showNumber(secondsIn(m_limit.window)));
            emitEdited(nullptr);
        }
    });
}

void LimitCard::addScopeWords(FlowLayout* flow) {
    auto* picker = new WordPicker("scope", tr("Who shares the limit"));
    for (const policy::Scope scope : policy::allScopes) {
        picker->addItem(policy::describe(scope));
    }
    picker->setCurrentIndex(static_cast<int>(m_limit.scope));
    connect(picker, &QComboBox::activated, this, [this](int index) {
        m_limit.scope = policy::allScopes.at(index);
        emitEdited(nullptr);
    });
    flow->addWidget(plainLabel(tr("for")));
    flow->addWidget(picker);
}

void LimitCard::addBudgetWords(FlowLayout* flow) {
    auto* name = new WordField("counter", tr("Name of the budget"), m_limit.counter);
    name->setFont(monoFont());
    name->setToolTip(tr("Limits with the same budget, window and scope share one total."));
    connect(name, &QLineEdit::textEdited, this, [this, name](const QString& text) {
        m_limit.counter = text;
        emitEdited(name);
    });

    QPushButton* share = makeButton(tr("Share…"), "shareBudget", ButtonStyle::Link);
    auto* menu = new QMenu(share);
    connect(share, &QPushButton::clicked, this, [this, share, menu] {
        listBudgets(menu);
        menu->popup(share->mapToGlobal(share->rect().bottomLeft()));
    });

    flow->addWidget(plainLabel(tr("Budget")));
    flow->addWidget(name);
    flow->addWidget(share);
}

void LimitCard::addCostWords(FlowLayout* flow) {
    flow->addWidget(plainLabel(tr("Each call counts as")));
    flow->addWidget(makeNumberField("increment", tr("Cost of a call"), m_limit.increment.value_or(1),
                                    [this](std::optional<double> cost) {
                                        m_limit.increment = cost.value_or(unreadableNumber);
                                        if (cost == 1) {
                                            m_limit.increment.reset();
                                        }
                                    }));
}

void LimitCard::takeMeasure(bool isSum) {
    if (isSum == m_limit.incrementFrom.has_value()) {
        return;
    }
    m_limit.increment.reset();
    m_limit.incrementFrom.reset();
    if (isSum) {
        const auto numbers =
            ArgumentPicker::offeredPaths(m_subject.arguments, ArgumentPicker::Offer::SingleNumbers);
        m_limit.incrementFrom = numbers.empty() ? policy::ArgumentPath{{QString()}} : numbers.front();
    }
    // Calls and sums must not run into one total, unless the user named the budget.
    if (m_limit.counter.startsWith(isSum ? m_subject.rateCounter() : m_subject.sumCounter())) {
        m_limit.counter = unusedCounter(m_policy, isSum ? m_subject.sumCounter() : m_subject.rateCounter());
        // A budget that came back each minute, or for each client, would hardly be one.
        m_limit.window = isSum ? policy::namedWindows.back() : policy::namedWindows.front();
        m_limit.scope = isSum ? policy::Scope::Server : policy::Scope::Grant;
    }
    showSentences();
    findChild<QWidget*>("measure")->setFocus();
    emitEdited(nullptr);
}

void LimitCard::listBudgets(QMenu* menu) {
    menu->clear();
    std::vector<policy::Limit> listed{m_limit};
    for (const Budget& budget : budgetsOf(m_policy)) {
        const policy::Limit other = *budget.limit;
        if (std::ssize(listed) > maxBudgetsListed ||
            std::ranges::any_of(listed, [&](const policy::Limit& seen) { return shareTotal(seen, other); })) {
            continue;
        }
        listed.push_back(other);
        const QString text = tr("%1: %2").arg(other.counter, policy::describe(other));
        connect(menu->addAction(withoutMnemonics(visibleText(text))), &QAction::triggered, this,
                [this, other] {
                    m_limit.counter = other.counter;
                    m_limit.window = other.window;
                    m_limit.scope = other.scope;
                    m_limit.max = other.max;
                    showSentences();
                    emitEdited(nullptr);
                });
    }
    if (menu->isEmpty()) {
        menu->addAction(tr("This policy has no other budget"))->setEnabled(false);
    }
}

QString LimitCard::problem() const {
    if (m_limit.max < 0) {
        return tr("Type the maximum as a number of 0 or more.");
    }
    if (m_limit.window <= Duration::zero()) {
        return tr("Type the window as a number of seconds above 0.");
    }
    if (m_limit.increment && *m_limit.increment <= 0) {
        return tr("Type what a call counts as: a number above 0.");
    }
    if (const auto& path = m_limit.incrementFrom;
        path && (path->hasWildcard() || !policy::parsePath(policy::formatPath(*path)))) {
        return tr("Type the path of one number, such as amount or order.total.");
    }
    return m_limit.counter.isEmpty() ? tr("Give the budget a name.") : QString();
}

QStringList LimitCard::toolsSharingTotal() const {
    QStringList names;
    for (const Budget& budget : budgetsOf(m_policy)) {
        if (budget.tool != m_subject.tool && shareTotal(*budget.limit, m_limit)) {
            names << budget.tool.value_or(tr("all tools"));
        }
    }
    return names;
}

void LimitCard::showNotes() {
    constexpr qsizetype maxNoteLength = 200;
    QString note = problem();
    setTone(m_note, note.isEmpty() ? Tone::Neutral : Tone::Danger);
    if (const QStringList others = toolsSharingTotal(); note.isEmpty() && !others.isEmpty()) {
        note = tr("Shares its total with %1.").arg(visibleText(shortened(others.join(", "), maxNoteLength)));
    }
    m_note->setText(note);
    m_note->setVisible(!note.isEmpty());
}

void LimitCard::emitEdited(const QObject* typedIn) {
    showNotes();
    emit edited(typedIn);
}

} // namespace toolsluice::gui
