#include "core/audit/policy_findings.h"

#include "core/audit/wording.h"
#include "core/policy/model/edit.h"
#include "core/policy/presets/recommend.h"

namespace toolsluice::audit {

namespace {

using policy::Policy;
using policy::Protection;
using risk::Severity;

using Tools = std::vector<policy::BadgedTool>;

/// One way in which a policy can be too open.
struct Gap {
    Severity severity = Severity::High;
    /// Follows the server's name.
    QString text;
    QString fixLabel;
    /// Empty if only the user can say what should be allowed.
    std::function<void(Policy&)> close;
};

/// Nothing if the policy does not have the gap.
using GapFinder = std::optional<Gap> (*)(const Openings&, const Tools&);

std::function<void(Policy&)> adding(Protection protection, const Tools& tools) {
    return [protection, &tools](Policy& policy) { policy::addProtection(policy, protection, tools); };
}

std::function<void(Policy&)> askingBefore(const QStringList& names, const Tools& tools) {
    return [names = QSet<QString>(names.begin(), names.end()), &tools](Policy& policy) {
        for (const policy::BadgedTool& tool : tools) {
            if (names.contains(tool.name) && tool.name != u"*") {
                policy::appendChecks(policy::editChecks(policy, tool.name),
                                     policy::recommendedQuestions(tool));
            }
        }
    };
}

std::optional<Gap> freeCommands(const Openings& openings, const Tools& tools) {
    if (openings.shell < Extent::MostCommands) {
        return std::nullopt;
    }
    const QString what = openings.shell == Extent::AnyCommand ? "any command unasked, rm -rf included,"
                         : openings.shell == Extent::AnyCode
                             ? "commands such as “" + openings.harmfulCommand + "” unasked,"
                             : "commands that change things unasked,";
    const QString text = QString("runs %1 through %2.").arg(what, shortName(openings.shellTool));
    return Gap{Severity::High, text, "Allow only read-only commands", adding(Protection::Commands, tools)};
}

std::optional<Gap> freeDangerousCommands(const Openings& openings, const Tools& tools) {
    if (openings.shell < Extent::MostCommands) {
        return std::nullopt;
    }
    const QString command = openings.shell == Extent::AnyCommand ? "rm -rf" : openings.harmfulCommand;
    return Gap{Severity::High,
               QString("lets dangerous commands such as “%1” pass, through %2.")
                   .arg(command, shortName(openings.shellTool)),
               "Ask for dangerous commands", adding(Protection::Commands, tools)};
}

std::optional<Gap> freeSql(const Openings& openings, const Tools& tools) {
    const std::optional<Extent> extent = openings.reach[Aspect::Sql];
    if (extent < Extent::ChangesData) {
        return std::nullopt;
    }
    return Gap{Severity::High,
               extent == Extent::AnySql ? "is sent any SQL unasked, DROP TABLE included."
                                        : "is sent SQL that changes or deletes data unasked.",
               "Allow only SELECT", adding(Protection::Sql, tools)};
}

std::optional<Gap> freeFiles(const Openings& openings, const Tools& tools) {
    const auto guard = adding(Protection::Files, tools);
    if (openings.paths == Extent::AnyFile) {
        return Gap{Severity::High,
                   QString("may open secret files such as %1 unasked.").arg(openings.secretFile),
                   "Deny secret files", guard};
    }
    if (openings.paths == Extent::StartupFiles) {
        return Gap{Severity::High, "may change start-up files such as .bashrc unasked.",
                   "Ask for start-up files", guard};
    }
    if (openings.paths == Extent::FoldersWithSecrets) {
        return Gap{Severity::Medium,
                   QString("may open secret files such as %1 in its folders.").arg(openings.secretFile),
                   "Deny secret files", guard};
    }
    return openings.changesFilesAnywhere
               ? std::optional(
                     Gap{Severity::Medium, "may change ordinary files in any folder.", "Choose folders"})
               : std::nullopt;
}

std::optional<Gap> freeCode(const Openings& openings, const Tools& tools) {
    if (openings.codeTools.isEmpty()) {
        return std::nullopt;
    }
    return Gap{Severity::High,
               QString("runs free-form code unasked, through %1.").arg(listOf(openings.codeTools)),
               "Ask first", askingBefore(openings.codeTools, tools)};
}

std::optional<Gap> freeRiskyTools(const Openings& openings, const Tools& tools) {
    const QStringList& names = openings.riskyTools;
    if (names.isEmpty()) {
        return std::nullopt;
    }
    const auto first = std::ranges::find(tools, names.first(), &policy::BadgedTool::name);
    const QString text =
        names.size() == 1
            ? QString("runs %1 unasked, and %2.")
                  .arg(listOf(names), policy::reasonToAsk(*first).value_or("it is risky"))
            : QString("runs %1 unasked: %2.").arg(countOf(names.size(), "risky tool"), listOf(names));
    return Gap{Severity::High, text, "Ask first", askingBefore(names, tools)};
}

std::optional<Gap> freeMainBranch(const Openings& openings, const Tools& tools) {
    if (!openings.changesMainBranch) {
        return std::nullopt;
    }
    const auto close = [&tools](Policy& policy) {
        policy::Guardrails wanted;
        wanted[policy::GuardrailKind::Branches].entries(policy::Answer::Ask) = {"main", "master"};
        policy::tighten(policy.guardrails, wanted);
        for (const policy::BadgedTool& tool : tools) {
            policy::addRoles(policy, tool.name, tool.roles);
        }
    };
    return Gap{Severity::Medium, "may push straight to main unasked.", "Ask for main", close};
}

constexpr std::array<GapFinder, 6> gapFinders{freeCommands, freeSql,        freeFiles,
                                              freeCode,     freeRiskyTools, freeMainBranch};

/// Gives the recommended rate to those of `tools` that have a lower one of their badge's. Returns whether any
/// had.
bool raiseRates(Policy& policy, const Tools& tools) {
    QHash<QString, const policy::BadgedTool*> byName;
    for (const policy::BadgedTool& tool : tools) {
        byName.insert(tool.name, &tool);
    }
    bool raised = false;
    for (policy::ToolEntry& entry : policy.tools) {
        const policy::BadgedTool* tool = byName.value(entry.name);
        for (policy::Limit& limit : entry.checks.limits) {
            if (tool != nullptr && limit == policy::recommendedLimit({tool->name, tool->category})) {
                const policy::Limit wanted = policy::recommendedLimit(*tool);
                raised = raised || wanted != limit;
                limit = wanted;
            }
        }
    }
    return raised;
}

class PolicyReview {
public:
    PolicyReview(const ServerView& view, const PolicyInForce& inForce, const Openings& openings)
        : m_view(view), m_inForce(inForce), m_own(inForce.layers.own()), m_openings(openings),
          m_tools(view.badgedTools()) {}

    /// All else is left to the client's own prompts.
    std::vector<Finding> runOnBuiltInTools() {
        for (const GapFinder find : {freeDangerousCommands, freeFiles}) {
            if (const std::optional<Gap> gap = find(m_openings, m_tools)) {
                add(gap->severity, gap->text, fixFor(*gap, find));
            }
        }
        return std::move(m_findings);
    }

    std::vector<Finding> run() {
        const std::optional<Fix> update = findUpdate();
        for (const GapFinder find : gapFinders) {
            if (const std::optional<Gap> gap = find(m_openings, m_tools)) {
                const bool isInUpdate = update && gap->severity == Severity::High;
                add(gap->severity, gap->text, isInUpdate ? *update : fixFor(*gap, find));
            }
        }
        if (!update) {
            addSlowScreen();
        }
        addPoisonedTools();
        addDeniedNewTools();
        return std::move(m_findings);
    }

private:
    void add(Severity severity, const QString& text, Fix fix) {
        m_findings.push_back(serverFinding(m_view, severity, m_inForce.scope + ' ' + text, std::move(fix)));
    }

    Fix editTo(const QString& label, Policy after) const {
        return {.kind = FixKind::EditPolicies,
                .label = label,
                .edits = {{m_view.server.name, m_inForce.path, m_own, std::move(after)}}};
    }

    /// A policy with listed tools and no guardrail is what was recommended before there were guardrails. One
    /// edit brings it up to date, in place of one for each gap.
    std::optional<Fix> findUpdate() const {
        if (m_own.unlisted == policy::Permission::Allow || !m_own.guardrails.isEmpty()) {
            return std::nullopt;
        }
        Policy updated = m_own;
        for (const GapFinder find : gapFinders) {
            if (const auto gap = find(m_openings, m_tools); gap && gap->severity == Severity::High) {
                gap->close(updated);
            }
        }
        if (updated == m_own) {
            return std::nullopt;
        }
        for (const Protection protection : policy::allProtections) {
            policy::addProtection(updated, protection, m_tools);
        }
        policy::tighten(updated.results, policy::recommendedResults());
        raiseRates(updated, m_tools);
        Fix fix = editTo("Update the policy", std::move(updated));
        fix.isUpdate = true;
        return fix;
    }

    /// An edit is offered only if it really closes the gap. An `allow` entry or a role can keep it open.
    Fix fixFor(const Gap& gap, GapFinder find) const {
        if (gap.close) {
            Policy after = m_own;
            gap.close(after);
            std::vector<policy::Layer> others = m_inForce.layers.all();
            others.pop_back();
            const policy::Layers edited(policy::CompiledPolicy(after), std::move(others));
            if (const auto left = find(findOpenings(m_view, edited), m_tools); !left || !left->close) {
                return editTo(gap.fixLabel, std::move(after));
            }
        }
        return {.kind = FixKind::OpenGuardrails,
                .label = gap.close ? "Open its guardrails" : gap.fixLabel,
                .path = m_inForce.path};
    }

    void addSlowScreen() {
        Tools onScreen = m_tools;
        std::erase_if(onScreen, [](const policy::BadgedTool& tool) { return !tool.traits.actsOnScreen; });
        if (Policy raised = m_own; raiseRates(raised, onScreen)) {
            add(Severity::Low, "has rate limits that an ordinary task in a browser exceeds.",
                editTo("Raise the limits", std::move(raised)));
        }
    }

    /// The agent reads the definition of a tool that is only denied.
    void addPoisonedTools() {
        QStringList names;
        QString warning;
        for (const AuditedTool& tool : m_view.tools.value()) {
            if (!tool.warnings.empty() && !m_inForce.layers.isHidden(tool.badged.name)) {
                names << tool.badged.name;
                warning = tool.warnings.front().message;
            }
        }
        if (names.isEmpty()) {
            return;
        }
        Policy hidden = m_own;
        policy::setState(hidden, names, policy::ToolState::Hide);
        const bool isOne = names.size() == 1;
        add(Severity::High,
            isOne ? QString("shows agents a tool that looks poisoned, %1. %2").arg(listOf(names), warning)
                  : QString("shows agents tools that look poisoned: %1.").arg(listOf(names)),
            editTo(isOne ? "Hide it" : "Hide them", std::move(hidden)));
    }

    /// An update of the server should not leave the user wondering why a tool fails.
    void addDeniedNewTools() {
        const QSet<QString> added(m_view.added.begin(), m_view.added.end());
        QSet<QString> settled(m_own.hide.begin(), m_own.hide.end());
        for (const policy::ToolEntry& entry : m_own.tools) {
            settled << entry.name;
        }
        Tools denied;
        QStringList names;
        for (const AuditedTool& tool : m_view.tools.value()) {
            if (added.contains(tool.badged.name) && !settled.contains(tool.badged.name) &&
                tool.warnings.empty()) {
                denied.push_back(tool.badged);
                names << tool.badged.name;
            }
        }
        if (denied.empty() || m_own.unlisted == policy::Permission::Allow || settled.contains("*")) {
            return;
        }
        Policy extended = m_own;
        std::ranges::copy(policy::recommendedPolicy(denied).tools, std::back_inserter(extended.tools));
        for (const Protection protection : policy::allProtections) {
            policy::addProtection(extended, protection, denied);
        }
        add(Severity::Low, QString("has new tools, which its policy denies: %1.").arg(listOf(names)),
            editTo("Use the recommended rules", std::move(extended)));
    }

    const ServerView& m_view;
    const PolicyInForce& m_inForce;
    const Policy& m_own;
    const Openings& m_openings;
    Tools m_tools;
    std::vector<Finding> m_findings;
};

} // namespace

std::vector<Finding> findInPolicy(const ServerView& view, const PolicyInForce& policy,
                                  const Openings& openings) {
    PolicyReview review(view, policy, openings);
    return view.server.builtIn ? review.runOnBuiltInTools() : review.run();
}

Finding serverFinding(const ServerView& view, Severity severity, const QString& rest, Fix fix) {
    const QString& name = view.server.name;
    fix.server = name;
    return {severity, name, name, name + rest, std::move(fix)};
}

} // namespace toolsluice::audit
