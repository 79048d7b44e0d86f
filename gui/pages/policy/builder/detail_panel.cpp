#include "gui/pages/policy/builder/detail_panel.h"

#include "core/base/text.h"
#include "core/policy/explain/describe.h"
#include "gui/pages/policy/builder/group_editor.h"
#include "gui/pages/policy/builder/policy_defaults.h"
#include "gui/pages/policy/tools/changes_dialog.h"
#include "gui/pages/policy/tools/copy_dialog.h"
#include "gui/pages/policy/tools/tool_facts.h"
#include "gui/rules/layer_words.h"
#include "gui/rules/rule_set_editor.h"
#include "gui/rules/try_it.h"
#include "gui/rules/words.h"
#include "gui/state/policy_draft.h"
#include "gui/state/tool_catalog.h"
#include "gui/widgets/controls.h"
#include "gui/widgets/segmented_control.h"

#include <QTimer>
#include <QVBoxLayout>

namespace toolsluice::gui {

namespace {

/// Explains the tool's state where its rule cards alone do not.
QString noteOn(const PolicyDraft& draft, const QString& tool) {
    const policy::Policy& policy = draft.policy();
    const policy::ToolSetting setting = policy::settingOf(policy, tool);
    if (setting.state == policy::ToolState::Hide) {
        return draft.isBuiltIn()
                   ? DetailPanel::tr("Denied. A hook cannot hide a tool, so the agent still sees it.")
                   : DetailPanel::tr(
                         "Hidden: the agent neither sees nor calls it. Rules wait until it is shown again.");
    }
    if (!setting.checks) {
        return policy.unlisted == policy::Permission::Deny
                   ? DetailPanel::tr("Denied, like any tool that the policy does not name.")
                   : DetailPanel::tr("Allowed, like any tool that the policy does not name.");
    }
    if (setting.state == policy::ToolState::Deny && !policy::summariseChecks(*setting.checks).isEmpty()) {
        return DetailPanel::tr("Its rules and limits wait until you choose Allow or Ask.");
    }
    return setting.checks->isEmpty() ? DetailPanel::tr("Allowed, with no rules of its own.") : QString();
}

/// Adds what else judges the tool's calls.
QString notesOn(const PolicyDraft& draft, const QString& tool) {
    QStringList notes{noteOn(draft, tool)};
    if (const QString restriction = restrictionsOn({tool}, draft.layers().others()).first();
        !restriction.isEmpty()) {
        notes << DetailPanel::tr("%1, whatever is set here.").arg(visibleText(restriction));
    }
    if (draft.hasActiveGuardrail()) {
        notes << DetailPanel::tr("Its calls must also pass the guardrails.");
    }
    return notes.join(' ').trimmed();
}

} // namespace

DetailPanel::DetailPanel(PolicyDraft& draft, ToolCatalog& catalog, QWidget* parent)
    : QScrollArea(parent), m_draft(draft), m_catalog(catalog) {
    setObjectName("detailPanel");
    setAccessibleName(tr("Details and rules"));
    setWidgetResizable(true);
    setFocusPolicy(Qt::NoFocus);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    showSubject(std::nullopt);
    connect(&draft, &PolicyDraft::changed, this, &DetailPanel::followDraft);
    connect(&draft.layers(), &DraftLayers::changed, this, &DetailPanel::followDraft);
    connect(&draft.projects(), &ClientProjects::changed, this, [this] {
        if (m_tryIt) {
            m_tryIt->setEnvironment(m_draft.projects().environment());
        }
    });
}

void DetailPanel::startContent(const QString& title, const QStringList& tools) {
    retire(takeWidget());
    m_tools = tools;
    m_state = nullptr;
    m_editor = nullptr;
    m_tryIt = nullptr;
    m_column = new QVBoxLayout(new QWidget);
    m_column->setContentsMargins(16, 14, 16, 18);
    m_column->setSpacing(7);
    auto* label = new ElidedLabel(tools.size() == 1 ? TextStyle::CodeTitle : TextStyle::Title);
    label->setObjectName("panelTitle");
    label->setText(title);
    m_column->addWidget(label);
}

void DetailPanel::showGroup(const QStringList& tools) {
    startContent(tr("%L1 tools selected").arg(tools.size()), tools);
    addState();
    addSection(tr("Rules"));
    auto* group = new GroupEditor(m_draft, m_catalog, tools);
    offerCopies(group->editor());
    m_column->addWidget(group);
    m_column->addStretch();
    setWidget(m_column->parentWidget());
    followDraft();
}

void DetailPanel::addState() {
    m_state = new SegmentedControl(stateLabels());
    m_state->setObjectName("toolState");
    m_state->setAccessibleName(tr("State"));
    m_state->setTones(stateTones());
    connect(m_state, &SegmentedControl::activated, this, [this](int index) {
        ToolEdits(m_draft, m_catalog).setState(m_tools, policy::toolStates.at(index));
    });
    m_column->addWidget(m_state);
}

void DetailPanel::offerCopies(RuleSetEditor& editor) {
    connect(&editor, &RuleSetEditor::copyRequested, this, [this, &editor](const policy::RuleSet& checks) {
        offerToCopy(m_draft, m_catalog,
                    ToolGroup::asShared(checks, editor.subject().tool.value_or(QString())), parentWidget());
    });
}

void DetailPanel::showSubject(const std::optional<QString>& tool) {
    startContent(tool ? visibleText(*tool) : tr("All tools"), tool ? QStringList{*tool} : QStringList());
    const CatalogTool* entry = tool ? m_catalog.find(*tool) : nullptr;
    auto* facts = entry ? new ToolFacts(m_draft, m_catalog, *entry) : nullptr;
    if (facts) {
        m_column->addWidget(facts);
    } else if (tool) {
        addUnknownTool(*tool);
    } else {
        m_column->addWidget(
            paragraph(tr("Rules and limits here hold for every call, on top of each tool's own. "
                         "Select a tool to see its risk and its rules."),
                      TextStyle::Muted));
    }
    if (tool) {
        addState();
    }
    addRules(tool, entry ? &entry->tool : nullptr);
    if (tool) {
        addTryIt(entry ? entry->tool : Tool{.name = *tool});
    } else if (m_draft.isBuiltIn()) {
        addSection(tr("The whole policy"));
        m_column->addWidget(new ServerWideSettings(m_draft));
        addSection(tr("New tools"));
        m_column->addWidget(
            paragraph(tr("A tool that a client's update brings appears in the list after its first "
                         "call. Guardrails judge it by the names of its arguments."),
                      TextStyle::Caption));
    } else {
        addSection(tr("The whole server"));
        m_column->addWidget(new ServerWideSettings(m_draft));
        addSection(tr("Changed tools"));
        m_column->addWidget(makeAnyChangeBox(m_catalog));
        m_column->addWidget(
            paragraph(tr("Otherwise a changed tool keeps working, unless its severity rises or it "
                         "gains a poison warning. This is saved at once."),
                      TextStyle::Caption));
    }
    if (facts) {
        addSection(tr("About this tool"));
        m_column->addWidget(facts->about());
    }
    m_column->addStretch();
    setWidget(m_column->parentWidget());
    followDraft();
}

void DetailPanel::addSection(const QString& title) {
    m_column->addSpacing(9);
    m_column->addWidget(plainLabel(title, TextStyle::Section));
}

void DetailPanel::addUnknownTool(const QString& name) {
    m_column->addWidget(paragraph(
        m_draft.isBuiltIn() ? tr("No tool of this name is known yet. What the policy says about it applies "
                                 "from its first call.")
                            : tr("The server has not listed a tool of this name. What the policy says about "
                                 "it applies if it ever does."),
        TextStyle::Muted));
    QPushButton* forget = makeButton(tr("Remove from the policy"), "forgetTool", ButtonStyle::Link);
    m_column->addWidget(forget);
    connect(forget, &QPushButton::clicked, this, [this, name] {
        m_draft.edit(tr("remove a tool"), [&](policy::Policy& policy) {
            std::erase_if(policy.tools, [&](const policy::ToolEntry& entry) { return entry.name == name; });
            policy.hide.removeAll(name);
        });
    });
}

void DetailPanel::addRules(const std::optional<QString>& tool, const Tool* definition) {
    addSection(tr("Rules"));
    m_stateNote = paragraph({}, TextStyle::Muted);
    m_stateNote->setObjectName("stateNote");
    m_column->addWidget(m_stateNote);
    m_editor = new RuleSetEditor(
        {tool, definition ? readArgumentSchema(*definition->inputSchema) : ArgumentSchema()},
        m_draft.policy());
    m_column->addWidget(m_editor);
    connect(m_editor, &SentencePart::edited, this, &DetailPanel::takeEdit);
    offerCopies(*m_editor);
}

void DetailPanel::addTryIt(const Tool& tool) {
    addSection(tr("Try it"));
    m_tryIt = new TryIt(tool);
    m_tryIt->setEnvironment(m_draft.projects().environment());
    m_column->addWidget(m_tryIt);
    m_column->addWidget(paragraph(tr("This tries the draft and sends nothing."), TextStyle::Caption));
}

void DetailPanel::takeEdit(const QObject* typedIn) {
    const std::optional<QString> tool = m_editor->subject().tool;
    const auto change = [&](policy::Policy& policy) {
        policy::editChecks(policy, tool) = m_editor->checks();
    };
    m_draft.edit(tr("edit a rule"), change, typedIn);
}

void DetailPanel::followDraft() {
    const policy::Policy& policy = m_draft.policy();
    if (m_state) {
        const std::vector<policy::ToolSetting> settings = policy::settingsOf(policy, m_tools);
        const bool isMixed = std::ranges::count(settings, settings.front().state,
                                                &policy::ToolSetting::state) < std::ssize(settings);
        m_state->setCurrentIndex(isMixed ? -1 : static_cast<int>(settings.front().state));
    }
    if (!m_editor) {
        return;
    }
    const std::optional<QString>& tool = m_editor->subject().tool;
    m_editor->setChecks(tool ? policy::checksInForce(policy, *tool) : policy.allTools);
    m_editor->highlight(std::nullopt);
    m_stateNote->setText(tool ? notesOn(m_draft, *tool) : QString());
    m_stateNote->setVisible(!m_stateNote->text().isEmpty());
    if (m_tryIt) {
        m_tryIt->setPolicy(policy, m_draft.layers().others(), m_draft.layers().problem());
    }
}

void DetailPanel::highlight(const policy::CheckAddress& address) {
    if (QWidget* card = m_editor ? m_editor->highlight(address) : nullptr) {
        // Queued, since a new panel has not been laid out yet.
        QTimer::singleShot(0, card, [this, card] { ensureWidgetVisible(card); });
    }
}

} // namespace toolsluice::gui
