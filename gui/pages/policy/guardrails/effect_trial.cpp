#include "gui/pages/policy/guardrails/effect_trial.h"

#include "core/base/text.h"
#include "core/effects/call_reader.h"
#include "core/platform/paths.h"
#include "core/policy/guardrails/named_sets.h"
#include "gui/pages/policy/guardrails/guardrail_words.h"
#include "gui/rules/layer_words.h"
#include "gui/rules/words.h"
#include "gui/state/policy_draft.h"
#include "gui/widgets/chip.h"
#include "gui/widgets/prompts.h"

#include <QBoxLayout>
#include <QPlainTextEdit>
#include <QRegularExpression>

namespace toolsluice::gui {

struct TriedEffect {
    effects::EffectKind kind;
    QString text;
    policy::Answer answer;
    QString reason;
};

namespace {

constexpr std::size_t mostEffectsShown = 30;
constexpr qsizetype longestEffectText = 200;
constexpr std::array triedRoles{effects::Role::Command, effects::Role::Read,     effects::Role::Write,
                                effects::Role::Url,     effects::Role::Sql,      effects::Role::Repo,
                                effects::Role::Branch,  effects::Role::Recipient};

effects::Role guessRole(const QString& text, const std::set<policy::GuardrailKind>& likely) {
    using effects::Role;
    using policy::GuardrailKind;
    const auto looksLike = [&](const char* pattern) { return text.contains(QRegularExpression(pattern)); };
    const bool takesCommands = likely.contains(GuardrailKind::Commands);
    if (looksLike(R"(\A[A-Za-z][\w+.-]*://\S*\z|\Awww\.\S+\z)")) {
        return Role::Url;
    }
    const bool takesOnlySql = likely == std::set{GuardrailKind::Sql};
    if (takesOnlySql ||
        looksLike(R"((?i)\A(select|with|insert|update|delete|create|alter|drop|explain|pragma)\s)"
                  R"(|\Atruncate\s+[^-])")) {
        return Role::Sql;
    }
    if (likely.contains(GuardrailKind::Recipients) && looksLike(R"(\A(#\S+|[^\s/@]+@[^\s/]+)\z)")) {
        return Role::Recipient;
    }
    if (likely.contains(GuardrailKind::Repos) && looksLike(R"(\A\w[\w-]*/[\w-]+\z)")) {
        return Role::Repo;
    }
    const bool isBareWord = looksLike(R"(\A[\w-]+\z)");
    if (isBareWord && !takesCommands && likely.contains(GuardrailKind::Branches)) {
        return Role::Branch;
    }
    const bool takesFiles = likely.contains(GuardrailKind::Files) || likely.contains(GuardrailKind::Writes);
    if (isBareWord || looksLike(R"([\s;|&<>`(])")) {
        return takesFiles && !takesCommands ? Role::Read : Role::Command;
    }
    return !takesFiles && likely.contains(GuardrailKind::Hosts) ? Role::Url : Role::Read;
}

policy::Answer answerOf(const policy::Decision& decision) {
    return decision.verdict == policy::Verdict::Allow ? policy::Answer::Allow
           : decision.verdict == policy::Verdict::Ask ? policy::Answer::Ask
                                                      : policy::Answer::Deny;
}

/// Why `decision` stops an effect. `unclear` is why that effect cannot be read, if it cannot.
QString reasonFor(const policy::Layers& layers, const policy::Decision& decision, const QString& unclear) {
    const std::optional<policy::LayerRule> rule = layers.findRule(decision.rule);
    const auto address = rule ? policy::guardrailAddressOf(rule->pointer) : std::nullopt;
    if (!rule || !address || !decision.effect) {
        return {};
    }
    const QString subject = decision.effect->text.isEmpty()
                                ? EffectTrial::tr("This")
                                : "“" + shortened(withTilde(decision.effect->text), 80) + "”";
    const std::optional<QString> entry = policy::findEntry(rule->layer->policy.policy().guardrails, *address);
    QString reason;
    if (const auto set = entry ? policy::findNamedSet(address->kind, *entry) : std::nullopt) {
        reason = EffectTrial::tr("%1 is %2").arg(subject, set->memberPhrase);
    } else if (entry) {
        reason = EffectTrial::tr("%1 matches “%2”").arg(subject, shortened(*entry, 80));
    } else if (!unclear.isEmpty()) {
        reason = EffectTrial::tr("%1 cannot be checked, since %2").arg(subject, unclear);
    } else {
        reason = EffectTrial::tr("%1 falls under “%2”").arg(subject, wordsFor(address->kind).otherwise);
    }
    return rule->layer->kind == policy::LayerKind::Own
               ? reason
               : EffectTrial::tr("%1, from %2").arg(reason, originOf(*rule->layer));
}

QWidget* makeEffectRow(const TriedEffect& effect) {
    auto* frame = new QFrame;
    frame->setObjectName("effect");
    frame->setProperty("surface", "row");
    frame->setToolTip(plainToolTip(effect.reason));
    QLabel* verb = plainLabel(verbOf(effect.kind), TextStyle::Caption);
    verb->setMinimumWidth(verb->fontMetrics().horizontalAdvance(verbOf(effects::EffectKind::Repo)));
    auto* text = new ElidedLabel(TextStyle::Code, Qt::ElideMiddle);
    text->setText(visibleText(effect.text));
    frame->setAccessibleName(verb->text() + ' ' + text->text() + ": " + labelOf(effect.answer));
    auto* row = new QHBoxLayout(frame);
    row->setContentsMargins(0, 6, 0, 6);
    row->setSpacing(8);
    row->addWidget(verb);
    row->addWidget(text, 1);
    row->addWidget(makePill(labelOf(effect.answer), toneOf(effect.answer)));
    return frame;
}

} // namespace

struct EffectTrial::Outcome {
    /// Nothing if there is no decision; `reason` may then say why.
    std::optional<policy::Answer> answer;
    QString reason;
    std::vector<TriedEffect> effects;
    std::size_t unshownCount = 0;

    static Outcome of(const policy::Layers& layers, const effects::Effects& all,
                      const policy::EvaluationContext& context) {
        const policy::Decision whole = layers.evaluateEffects(all, context);
        Outcome outcome{answerOf(whole), reasonFor(layers, whole, {})};
        for (const effects::Effect& effect : all) {
            if (outcome.effects.size() == mostEffectsShown) {
                ++outcome.unshownCount;
                continue;
            }
            const policy::Decision own = layers.evaluateEffects({effect}, context);
            // A word that may be no file at all matters only if it is stopped.
            if (effect.isPossible && own.verdict == policy::Verdict::Allow) {
                continue;
            }
            // A line that cannot be read stands for every kind of effect, and is shown once.
            const auto isItsLine = [&](const effects::Effect& line) {
                return line.kind == effects::EffectKind::Command && !line.command &&
                       line.unclear == effect.unclear;
            };
            if (effect.isUnclear() && effect.kind != effects::EffectKind::Command &&
                own.verdict == policy::Verdict::Allow && std::ranges::any_of(all, isItsLine)) {
                continue;
            }
            const QString reason = reasonFor(layers, own, effect.unclear);
            outcome.effects.push_back({effect.kind, textOf(effect), answerOf(own), reason});
            if (own.rule == whole.rule && own.effect == whole.effect) {
                outcome.reason = reason;
            }
        }
        if (all.empty()) {
            outcome.reason = tr("It names nothing that a guardrail judges.");
        }
        return outcome;
    }

    static QString textOf(const effects::Effect& effect) {
        const QString text =
            effect.file.paths.size() == 1 ? withTilde(effect.file.paths.first()) : effect.text;
        return (effect.sqlKind ? nameOf(*effect.sqlKind) + ": " : QString()) +
               (text.isEmpty() ? tr("not named") : shortened(text, longestEffectText));
    }
};

EffectTrial::EffectTrial(PolicyDraft& draft)
    : m_draft(draft), m_text(makeCodeBox("trialText", tr("A command, path, URL or statement to try"))),
      m_role(new WordPicker("trialRole", tr("Try it as"))), m_verdict(makePill({}, Tone::Neutral)),
      m_reason(paragraph()), m_effects(new QVBoxLayout),
      m_project(new ElidedLabel(TextStyle::Caption, Qt::ElideMiddle)),
      m_chooseProject(makeButton(tr("Choose…"), "chooseProject", ButtonStyle::Link)) {
    setObjectName("trial");
    m_text->setReadOnly(false);
    m_text->setPlaceholderText(tr("A command, path, URL or statement"));
    setVisibleLines(m_text, 3);
    m_role->setFont(smallFont());
    m_role->addItem(tr("Guess the kind"));
    for (const effects::Role role : triedRoles) {
        m_role->addItem(labelOf(role));
    }
    m_verdict->setObjectName("trialVerdict");
    m_reason->setObjectName("trialReason");
    m_effects->setSpacing(0);
    m_chooseProject->setFont(smallFont());
    m_chooseProject->setAccessibleName(tr("Choose the project to try it in"));

    auto* heading = new QHBoxLayout;
    heading->addWidget(plainLabel(tr("Try it"), TextStyle::Section), 1);
    heading->addWidget(m_role);
    auto* verdict = new QHBoxLayout;
    verdict->addWidget(m_verdict, 0, Qt::AlignTop);
    verdict->addWidget(m_reason, 1);
    auto* project = new QHBoxLayout;
    project->addWidget(m_project);
    project->addWidget(m_chooseProject);
    project->addStretch();
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(0, 0, 0, 0);
    column->setSpacing(8);
    column->addLayout(heading);
    column->addWidget(m_text);
    column->addLayout(verdict);
    column->addLayout(m_effects);
    column->addLayout(project);

    connect(m_text, &QPlainTextEdit::textChanged, this, &EffectTrial::judge);
    connect(m_role, &QComboBox::activated, this, &EffectTrial::judge);
    connect(&draft, &PolicyDraft::changed, this, &EffectTrial::judge);
    connect(&draft.layers(), &DraftLayers::changed, this, &EffectTrial::judge);
    connect(&draft.projects(), &ClientProjects::changed, this, &EffectTrial::judge);
    connect(m_chooseProject, &QPushButton::clicked, this, [this] {
        choosePath(this, {PathKind::Folder, tr("Choose a project"), platform::homeFolder()},
                   [this](const QString& folder) { m_draft.projects().chooseProject(folder); });
    });
    showOutcome({});
}

void EffectTrial::setSubject(const std::set<policy::GuardrailKind>& likelyKinds, bool filesAreElsewhere) {
    if (likelyKinds != m_likelyKinds || filesAreElsewhere != m_filesAreElsewhere) {
        m_likelyKinds = likelyKinds;
        m_filesAreElsewhere = filesAreElsewhere;
        judge();
    }
}

void EffectTrial::judge() {
    if (m_runner.defers()) {
        return;
    }
    const QString text = m_text->toPlainText().trimmed();
    if (text.isEmpty() || !m_draft.layers().problem().isEmpty()) {
        showOutcome({.reason = text.isEmpty() ? QString() : tr("No decision while a layer cannot be read.")});
        return;
    }
    effects::Environment environment = m_draft.projects().environment();
    environment.isRemote = m_filesAreElsewhere;
    const int chosen = m_role->currentIndex();
    const auto work = [text, chosen, likely = m_likelyKinds, guardrails = m_draft.policy().guardrails,
                       others = m_draft.layers().others(), environment] {
        const effects::Role role = chosen > 0 ? triedRoles.at(chosen - 1) : guessRole(text, likely);
        return Outcome::of(policy::Layers(policy::CompiledPolicy({.guardrails = guardrails}), others),
                           effects::readValue(role, text, environment), {.environment = environment});
    };
    m_runner.run(this, work, &EffectTrial::showOutcome, &EffectTrial::judge);
}

void EffectTrial::showOutcome(const Outcome& outcome) {
    m_verdict->setVisible(outcome.answer.has_value());
    if (outcome.answer) {
        setTone(m_verdict, toneOf(*outcome.answer));
        m_verdict->setText(QStringList{tr("✓ Allowed"), tr("? Asks you"), tr("✕ Denied")}.at(
            static_cast<qsizetype>(*outcome.answer)));
    }
    const bool isIdle = !outcome.answer && outcome.reason.isEmpty();
    setTextStyle(m_reason, isIdle ? TextStyle::Caption : TextStyle::Body);
    m_reason->setText(isIdle                     ? tr("This tries the draft and sends nothing.")
                      : outcome.reason.isEmpty() ? tr("A tool's own rules still apply.")
                                                 : visibleText(outcome.reason));
    while (m_effects->count() > 0) {
        delete m_effects->itemAt(0)->widget();
    }
    for (const TriedEffect& effect : outcome.effects) {
        m_effects->addWidget(makeEffectRow(effect));
    }
    if (outcome.unshownCount > 0) {
        m_effects->addWidget(plainLabel(tr("And %L1 more").arg(outcome.unshownCount), TextStyle::Caption));
    }
    for (int index = 0; index < m_effects->count(); ++index) {
        m_effects->itemAt(index)->widget()->show();
    }
    const bool namesFile =
        !m_filesAreElsewhere && std::ranges::any_of(outcome.effects, [](const TriedEffect& effect) {
            return policy::judges(policy::GuardrailKind::Files, effect.kind);
        });
    m_project->setVisible(namesFile);
    m_chooseProject->setVisible(namesFile);
    if (namesFile) {
        showProject();
    }
}

void EffectTrial::showProject() {
    const QString project = m_draft.projects().environment().project;
    m_project->setText(project.isEmpty() ? tr("Tried with no project.")
                                         : tr("Tried in %1").arg(visibleText(withTilde(project))));
}

} // namespace toolsluice::gui
