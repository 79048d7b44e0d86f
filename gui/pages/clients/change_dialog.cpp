#include "gui/pages/clients/change_dialog.h"

#include "core/base/text.h"
#include "gui/pages/clients/change_report.h"
#include "gui/pages/clients/protection_card.h"
#include "gui/review/change_review.h"
#include "gui/state/built_in.h"
#include "gui/state/workspace.h"
#include "gui/widgets/banner.h"
#include "gui/widgets/controls.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QFileInfo>
#include <QPlainTextEdit>
#include <QProgressBar>
#include <QScrollArea>
#include <QTimer>

namespace toolsluice::gui {

namespace {

constexpr std::chrono::hours firstObservation(24);

struct ActionWords {
    QString title;
    QString button;
};

ActionWords wordsOfAction(clients::Action action) {
    const std::array<ActionWords, 3> words{
        {{ChangeDialog::tr("Route through the gateway"), ChangeDialog::tr("Protect")},
         {ChangeDialog::tr("Put the original entries back"), ChangeDialog::tr("Restore")},
         {ChangeDialog::tr("Update the clients' entries?"), ChangeDialog::tr("Update")}}};
    return words.at(static_cast<std::size_t>(action));
}

ActionWords wordsOfRequest(const ChangeRequest& request, const ClientSurvey& survey) {
    if (!request.files.empty() || request.hooks.empty()) {
        return wordsOfAction(request.action);
    }
    const QString names = HookChanges::namesOf(request.hooks);
    if (request.action == clients::Action::Restore) {
        return {ChangeDialog::tr("Stop protecting the built-in tools of %1").arg(names),
                ChangeDialog::tr("Switch off")};
    }
    const bool onlyUpdates = std::ranges::all_of(request.hooks, [&](const clients::Client* client) {
        const clients::FoundHook* hook = survey.hookOf(builtInServerOf(*client));
        return hook != nullptr && hook->isInstalled();
    });
    return onlyUpdates
               ? ActionWords{ChangeDialog::tr("Update the hook of %1").arg(names), ChangeDialog::tr("Update")}
               : ActionWords{ChangeDialog::tr("Protect the built-in tools of %1").arg(names),
                             ChangeDialog::tr("Switch on")};
}

QLayout* checkBoxWithCaption(QCheckBox* box, QLabel* caption) {
    box->setAccessibleDescription(caption->text());
    caption->setIndent(24);
    auto* column = new QVBoxLayout;
    column->setSpacing(2);
    column->addWidget(box);
    column->addWidget(caption);
    return column;
}

QLayout* entrySide(const QString& heading, const QString& text, qsizetype lineCount) {
    QPlainTextEdit* box = makeCodeBox("entryText", heading);
    box->setPlainText(visibleText(text.trimmed().isEmpty() ? QString() : text, LineBreaks::Keep));
    box->setTabStopDistance(2 * box->fontMetrics().horizontalAdvance(' '));
    setVisibleLines(box, static_cast<int>(std::min<qsizetype>(lineCount, 20)));
    auto* column = new QVBoxLayout;
    column->setSpacing(3);
    column->addWidget(plainLabel(heading, TextStyle::Caption));
    column->addWidget(box);
    return column;
}

} // namespace

ChangeDialog::ChangeDialog(ClientSurvey& survey, FoundTools& tools, ChangeRequest request, QWidget* parent)
    : Sheet(wordsOfRequest(request, survey).title, "changeDialog", parent, 820), m_survey(survey),
      m_tools(tools), m_action(request.action), m_edit(std::move(request.edit)), m_files(request.files),
      m_hooks(request.hooks),
      m_recommended(paragraph(
          tr("A server with no policy gets the recommended one, at the latest on first contact.\n%1")
              .arg(policy::summaryOf(policy::Preset::Recommended)))),
      m_cards(makeCardList(0)),
      m_alsoHooks(new QCheckBox(tr("Also protect the built-in tools, with a hook"))),
      m_alsoHooksCaption(paragraph({}, TextStyle::Caption)),
      m_observe(new QCheckBox(tr("Observe for a day first: keep the denials, and skip most questions"))),
      m_observeNotice(new Banner),
      m_guardAll(new QCheckBox(tr("Also guard every server, including those I add later"))),
      m_guardAllCaption(
          paragraph(tr("Denies secret files. Asks before dangerous commands, changes to start-up "
                       "files, and SQL other than SELECT. Masks secrets in results, and asks before an agent "
                       "that has read untrusted content sends to a new destination or does harm. You can "
                       "change it under “Every server”."),
                    TextStyle::Caption)),
      m_notice(new Banner), m_signInNotice(new Banner), m_busy(makeBusyBar()) {
    const bool protectsEntries = m_action == clients::Action::Protect && !m_files.empty();
    m_observe->setObjectName("observeFirst");
    m_notice->setObjectName("changeNotice");
    m_cards->setMinimumHeight(320);
    body()->addWidget(m_recommended);
    m_recommended->hide();
    body()->addWidget(m_cards, 1);
    m_guardAll->setObjectName("guardEveryServer");
    offerHooks();
    body()->addLayout(checkBoxWithCaption(m_guardAll, m_guardAllCaption));
    body()->addWidget(m_observe);
    body()->addWidget(m_observeNotice);
    body()->addWidget(m_notice);
    body()->addWidget(m_signInNotice);
    body()->addWidget(m_busy);
    m_observe->setVisible(protectsEntries);
    const bool offersGuard =
        protectsEntries && !QFileInfo::exists(survey.workspace().home().machinePolicyPath());
    m_guardAll->setVisible(offersGuard);
    m_guardAllCaption->setVisible(offersGuard);
    m_cancel = addCancelButton(tr("Cancel"));
    m_cancel->setFocus();
    m_confirm = addButton(wordsOfRequest(request, survey).button, "confirmChange", ButtonStyle::Primary);
    m_confirm->setEnabled(false);
    showFirstNotice();

    connect(m_observe, &QCheckBox::toggled, this, [this](bool observes) {
        m_observeNotice->showMessage(Tone::Warning,
                                     tr("For that day you are asked only about Destructive "
                                        "and Financial tools, and about what a guardrail's Ask list names."));
        m_observeNotice->setVisible(observes);
    });
    connect(m_confirm, &QPushButton::clicked, this, &ChangeDialog::confirm);
    connect(&tools, &FoundTools::changed, this, &ChangeDialog::performOnceProbed, Qt::QueuedConnection);
    connect(this, &QDialog::finished, &tools, [this] {
        m_isProbing = false;
        m_tools.cancelScans();
    });
    const auto previewEntries = [this](const std::vector<HookOutcome>& hooks) {
        m_hookOutcomes = hooks;
        m_survey.preview(m_action, m_files, m_edit,
                         {this, [this](const std::vector<FileOutcome>& outcomes) { showPreview(outcomes); }});
    };
    survey.previewHooks(m_action, m_hooks, {this, previewEntries});
}

bool ChangeDialog::changesHooks() const {
    return !m_hooks.empty() && (m_alsoHooks->isHidden() || m_alsoHooks->isChecked());
}

void ChangeDialog::offerHooks() {
    const bool installs = m_action == clients::Action::Protect && !m_hooks.empty();
    const QString sentence =
        installs ? HookChanges::policySentence(m_survey.workspace().config(), m_hooks) : QString();
    m_alsoHooks->setObjectName("protectBuiltIn");
    m_alsoHooksCaption->setText(sentence.simplified());
    body()->addLayout(checkBoxWithCaption(m_alsoHooks, m_alsoHooksCaption));
    m_alsoHooks->setVisible(installs && !m_files.empty());
    m_alsoHooksCaption->setHidden(m_alsoHooks->isHidden());
    if (installs && m_files.empty()) {
        m_recommended->setText(sentence);
        m_recommended->show();
    }
    connect(m_alsoHooks, &QCheckBox::toggled, this, &ChangeDialog::showHookPreviews);
}

void ChangeDialog::showFirstNotice() {
    if (m_action == clients::Action::Update) {
        m_cancel->setText(tr("Leave them"));
        m_notice->showMessage(
            Tone::Warning,
            tr("These clients start the server from their own entry, so they go on as before until you "
               "update it. A client chooses the working folder itself, unless its entry names one."));
    } else if (m_action == clients::Action::Restore) {
        m_notice->showMessage(
            Tone::Warning,
            m_hooks.empty()
                ? tr("Protection ends for these entries: no policy judges their calls, and none is logged.")
            : m_files.empty()
                ? tr("Protection ends for these tools: no policy judges their calls, and none is logged.")
                : tr("Protection ends for these entries and for the built-in tools of %1: no policy judges "
                     "their calls, and none is logged.")
                      .arg(HookChanges::namesOf(m_hooks)));
    } else if (const auto warning = clients::buildFolderWarning(m_survey.setting().program)) {
        m_notice->showMessage(Tone::Warning, *warning);
    }
}

void ChangeDialog::showHookPreviews() {
    for (QWidget* preview : std::as_const(m_hookPreviews)) {
        preview->setVisible(changesHooks());
    }
    if (m_alsoHooks->isChecked() && !m_hookPreviews.isEmpty()) {
        // Queued, since it has not been laid out yet.
        QWidget* first = m_hookPreviews.first();
        QTimer::singleShot(0, first, [this, first] { m_cards->ensureWidgetVisible(first); });
    }
}

void ChangeDialog::showPreview(const std::vector<FileOutcome>& outcomes) {
    const bool protects = m_action == clients::Action::Protect;
    QList<QWidget*> cards;
    for (const SharedServer& server : protects ? groupByServer(m_files) : std::vector<SharedServer>()) {
        auto* card = new ProtectionCard(m_survey.workspace(), m_tools, server);
        m_serverCards << card;
        cards << card;
    }
    if (!m_files.empty()) {
        m_recommended->setHidden(std::ranges::all_of(m_serverCards, &ProtectionCard::hasOwnPolicy));
    }
    cards << plainLabel(tr("The exact change, made after a backup"), TextStyle::Section);
    for (std::size_t index = 0; index < outcomes.size(); ++index) {
        cards << makeFileCard(outcomes[index], protects && m_files[index].isTrackedByGit);
    }
    std::ranges::transform(m_hookOutcomes, std::back_inserter(m_hookPreviews), HookChanges::makePreview);
    setCards(m_cards, cards + m_hookPreviews);
    showHookPreviews();
    m_confirm->setEnabled(
        !outcomes.empty() ||
        std::ranges::any_of(m_hookOutcomes, [](const HookOutcome& each) { return each.change.has_value(); }));
    m_busy->hide();
}

QWidget* ChangeDialog::makeFileCard(const FileOutcome& outcome, bool isTracked) {
    QFrame* card = makeSurface(Surface::Card);
    auto* column = new QVBoxLayout(card);
    column->setContentsMargins(12, 10, 12, 10);
    auto* heading = new ElidedLabel(TextStyle::Strong, Qt::ElideMiddle);
    heading->setText(visibleText(outcome.file.client->name + " · " + outcome.file.path));
    column->addWidget(heading);
    if (!outcome.changes) {
        column->addWidget(problemLine(outcome.changes.error().message));
        return card;
    }
    if (isTracked) {
        auto* choose =
            new QCheckBox(tr("Change it although git tracks it; the new entry works only on this computer"));
        choose->setObjectName("changeTracked");
        m_skippedPaths.insert(outcome.file.path);
        connect(choose, &QCheckBox::toggled, this, [this, path = outcome.file.path](bool isChosen) {
            m_skippedPaths = isChosen ? m_skippedPaths - QSet{path} : m_skippedPaths + QSet{path};
        });
        column->addWidget(choose);
    }
    for (const clients::EntryChange& change : *outcome.changes) {
        if (change.problem) {
            column->addWidget(problemLine(change.server.entry.name + ": " + change.problem->message));
            continue;
        }
        // The gateway's arguments wrap onto several more lines.
        const qsizetype lineCount = std::max(change.before.count('\n'), change.after.count('\n')) + 7;
        auto* sides = new QHBoxLayout;
        sides->addLayout(entrySide(tr("Now"), change.before, lineCount));
        sides->addLayout(entrySide(tr("After"), change.after, lineCount));
        column->addLayout(sides);
    }
    return card;
}

void ChangeDialog::confirm() {
    m_confirm->setEnabled(false);
    m_busy->show();
    m_isProbing = true;
    for (const ProtectionCard* card : std::as_const(m_serverCards)) {
        if (card->mustBeProbed()) {
            m_tools.scan(card->server());
        }
    }
    performOnceProbed();
}

void ChangeDialog::performOnceProbed() {
    if (std::ranges::none_of(m_serverCards, &ProtectionCard::needsSignIn)) {
        m_signInNotice->hide();
    }
    if (!m_isProbing || std::ranges::any_of(m_serverCards, &ProtectionCard::mustBeProbed)) {
        return;
    }
    m_isProbing = false;
    const auto locked = std::ranges::find_if(m_serverCards, &ProtectionCard::needsSignIn);
    if (locked == m_serverCards.end()) {
        reviewAndPerform();
        return;
    }
    m_cards->ensureWidgetVisible(*locked);
    m_signInNotice->showMessage(Tone::Warning,
                                tr("Nothing was changed. Sign in to %1 first, so that it keeps working.")
                                    .arg((*locked)->server().name));
    m_confirm->setEnabled(true);
    m_busy->hide();
}

void ChangeDialog::reviewAndPerform() {
    Workspace& workspace = m_survey.workspace();
    const auto giveUp = [this] {
        m_confirm->setEnabled(true);
        m_busy->hide();
    };
    // A grant that exists may be in use.
    std::vector<PendingChange> pending;
    for (const ProtectionCard* card : std::as_const(m_serverCards)) {
        const std::optional<QString> path = card->firstPolicy().grantPolicyPath;
        for (const store::Grant& grant : workspace.config().grantsOf(card->server().name)) {
            const auto isOfGrant = [&](const clients::FoundFile& file) {
                return file.file.client->name == grant.label;
            };
            if (path && std::ranges::any_of(m_files, isOfGrant)) {
                pending.push_back(switchOfPolicy(workspace, grant.server, grant.label, *path));
            }
        }
    }
    confirmLoosenings(
        workspace, pending, this, [this] { perform(); }, giveUp);
}

void ChangeDialog::perform() {
    Workspace& workspace = m_survey.workspace();
    std::vector<clients::FoundFile> files = m_files;
    std::erase_if(files,
                  [this](const clients::FoundFile& file) { return m_skippedPaths.contains(file.file.path); });
    FirstPolicies policies{.observesUntil = m_observe->isChecked()
                                                ? std::optional(workspace.now() + firstObservation)
                                                : std::nullopt};
    for (const ProtectionCard* card : std::as_const(m_serverCards)) {
        policies.byServer[card->server().name] = card->firstPolicy();
    }
    beginCommand();
    if (files.empty()) {
        // A hook need not wait behind a keychain prompt.
        performHooks({});
    } else {
        m_survey.perform(
            m_action, files, m_edit, policies,
            {this, [this](const std::vector<FileOutcome>& outcomes) { performHooks(outcomes); }});
    }
}

void ChangeDialog::performHooks(const std::vector<FileOutcome>& outcomes) {
    const auto finish = [this, outcomes](const std::vector<HookOutcome>& hooks) {
        m_hookOutcomes = hooks;
        if (m_guardAll->isChecked()) {
            guardEveryServer(outcomes);
        } else {
            showOutcome(outcomes, std::nullopt);
        }
    };
    if (changesHooks()) {
        m_survey.performHooks(m_action, m_hooks, {this, finish});
    } else {
        finish({});
    }
}

void ChangeDialog::guardEveryServer(const std::vector<FileOutcome>& outcomes) {
    const auto finish = [this, outcomes](const Result<SavedPolicy>& saved) {
        showOutcome(outcomes, saved.map([](const SavedPolicy& /*policy*/) {}));
    };
    // A save that knows no earlier version refuses a file that has appeared meanwhile.
    Workspace& workspace = m_survey.workspace();
    workspace.policies().save(
        {.path = workspace.home().machinePolicyPath(), .policy = policy::recommendedMachinePolicy()},
        {this, finish});
}

void ChangeDialog::showOutcome(const std::vector<FileOutcome>& outcomes,
                               const std::optional<Result<>>& guarded) {
    const ChangeReport report(m_survey.workspace(),
                              {m_action, outcomes, m_hookOutcomes, m_skippedPaths, guarded});
    endCommand(report.isComplete() && guarded.value_or(Result<>()));
    m_serverCards.clear();
    m_hookPreviews.clear();
    setCards(m_cards, report.lines());
    m_cards->setMinimumHeight(120);
    for (QWidget* spent : std::initializer_list<QWidget*>{m_recommended, m_alsoHooks, m_alsoHooksCaption,
                                                          m_guardAll, m_guardAllCaption, m_observe,
                                                          m_observeNotice, m_notice, m_busy, m_confirm}) {
        spent->hide();
    }
    m_cancel->setText(tr("Done"));

    m_cancel->setFocus();
    // Until the layout is activated, the minimum height is still that of the preview.
    body()->invalidate();
    layout()->activate();
    constexpr int frameHeight = 140;
    resize(width(), frameHeight + std::clamp(m_cards->widget()->heightForWidth(m_cards->viewport()->width()),
                                             120, 420));
    if (report.isComplete()) {
        emit completed();
    }
}

} // namespace toolsluice::gui
