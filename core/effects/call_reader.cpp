#include "core/effects/call_reader.h"

#include "core/effects/arguments/command_siblings.h"
#include "core/effects/arguments/pointer.h"
#include "core/effects/arguments/repository_owners.h"
#include "core/effects/arguments/repository_use.h"
#include "core/effects/built_in_tools.h"
#include "core/effects/patch.h"
#include "core/effects/paths/file_locator.h"
#include "core/effects/values.h"
#include "core/json/json.h"
#include "core/tool/bare_name.h"

#include <QSet>

#include <algorithm>

namespace toolsluice::effects {

namespace {

constexpr std::size_t maxEffects = 10'000;
constexpr qsizetype maxWorkingFolders = 16;

/// The object that a member is in.
struct Holder {
    CommandSiblings commands;
    RepositoryOwners owners;
};

/// Some tools take a map from path to content, or from address to name.
bool isNamingKey(const Member& outer, const QString& key) {
    return outer.isFile() ? key.contains('/') || key.contains('\\') || key.contains('.')
                          : outer.role == Role::Recipient && key.contains('@');
}

/// A number under a name such as `source` or `max_files` is an index or a count.
bool mustBeText(const Member& member, const Json& value) {
    const bool isExact = member.endsWith({u"path", u"file", u"filename", u"dir", u"directory", u"cwd",
                                          u"command", u"cmd", u"sql", u"query", u"url", u"uri"});
    return member.assignment != nullptr || &value != member.value ||
           (isExact && !member.words.contains(u"per"));
}

class CallReader {
public:
    CallReader(const QString& tool, const ToolRoles& roles, const QStringList& redacted, Syntax syntax,
               ToolRoles filters = {})
        : m_syntax(syntax), m_tool(tool), m_roles(roles), m_filters(std::move(filters)),
          m_redacted(redacted.begin(), redacted.end()) {}

    Effects read(const Json& arguments, const Environment& environment) {
        const std::vector<Member> none;
        Holder noHolder{CommandSiblings(none, m_syntax), RepositoryOwners(none)};
        readMember({.value = &arguments}, arguments, noHolder);
        addArrivals();
        std::ranges::move(m_repository.doubts(m_tool), std::back_inserter(m_effects));
        for (const std::size_t index : m_plainFiles) {
            m_effects[index].file.isElsewhere = m_repository.isAssigned;
        }
        FileLocator locator(environment, basesFor(environment));
        for (Effect& effect : m_effects) {
            if (effect.isFile() && !effect.isRedacted && effect.file.paths.isEmpty()) {
                locator.locate(effect);
            }
        }
        return std::move(m_effects);
    }

private:
    /// `value` is the member's, or an item of it.
    void readMember(const Member& member, const Json& value, Holder& holder) {
        if (!m_redacted.isEmpty() && m_redacted.contains(pointer())) {
            addRedacted(member, value);
        } else if (value.is_object()) {
            readObject(member, value);
        } else if (isPatchWithoutRole(member, value)) {
            add(readText(Role::Patch, value.get<QString>(), EffectKind::Write));
            readBesidesPatch(member, value, holder);
        } else if (member.role == Role::Command && isCommand(member, value)) {
            add(holder.commands.read(value));
        } else if (value.is_array()) {
            for (std::size_t i = 0; i < value.size(); ++i) {
                m_steps << QString::number(i);
                readMember(member, value[i], holder);
                m_steps.removeLast();
            }
        } else if (value.is_string() || value.is_number()) {
            readScalar(member, value, holder);
        }
    }

    bool isPatchWithoutRole(const Member& member, const Json& value) const {
        return member.assignment == nullptr && value.is_string() &&
               value.get_ref<const std::string&>().find("*** Begin Patch") != std::string::npos &&
               m_tool.mayTakePatch(member.words) && startsLikePatch(value.get<QString>());
    }

    /// A shell would run the lines of a patch, so only a tool that is named for patches is spared that.
    void readBesidesPatch(const Member& member, const Json& value, Holder& holder) {
        if (member.role != Role::Command) {
            readScalar(member, value, holder);
        } else if (!m_tool.endsWith(u"patch")) {
            add(holder.commands.read(value));
        }
    }

    bool isCommand(const Member& member, const Json& value) const {
        if (!value.is_array()) {
            return value.is_string();
        }
        for (std::size_t i = 0; i < value.size() && !m_redacted.isEmpty(); ++i) {
            if (m_redacted.contains(pointer() + '/' + QString::number(i))) {
                return false;
            }
        }
        return holdsWordsOfCommand(member, value);
    }

    void readObject(const Member& outer, const Json& object) {
        std::vector<Member> members;
        for (const auto& [key, value] : object.get_ref<const Json::object_t&>()) {
            members.push_back(memberOf(outer, toQString(key), value));
        }
        Holder holder{CommandSiblings(members, m_syntax), RepositoryOwners(members)};
        for (const Member& member : members) {
            m_keys << member.key;
            m_steps << member.key;
            if (isNamingKey(outer, member.key)) {
                readString(outer, member.key);
            }
            if (member.role != Role::Command || !holder.commands.continuesCommand(member)) {
                readMember(member, *member.value, holder);
            }
            m_steps.removeLast();
            m_keys.removeLast();
        }
    }

    Member memberOf(const Member& outer, const QString& key, const Json& value) const {
        Member member{.value = &value, .key = key, .words = wordsOfName(key)};
        member.assignment = m_roles.empty() ? nullptr : findAssignment(m_roles, m_keys + QStringList{key});
        if (member.assignment != nullptr) {
            member.role = member.assignment->role;
        } else if (isNamingKey(outer, key)) {
            member.role = Role::None;
        } else if (outer.isFile() ? key == u"name"
                                  : outer.role == Role::Recipient && member.endsWith({u"address"})) {
            member.role = outer.role;
        } else {
            member.role = m_tool.roleOf(member.words);
        }
        return member;
    }

    void readScalar(const Member& member, const Json& value, const Holder& holder) {
        const QString text = value.is_string() ? value.get<QString>() : toQString(compactJson(value));
        const std::optional<EffectKind> kind = kindOfEffects(member.role.value_or(Role::None));
        if (member.role == Role::Repo) {
            readRepositoryName(member, text, holder.owners);
        } else if (value.is_string() || kind == EffectKind::Branch || kind == EffectKind::Recipient) {
            readString(member, text);
        } else if (kind && mustBeText(member, value)) {
            add({{.kind = *kind, .text = text, .unclear = "it is a number, not text"}});
        }
    }

    void readString(const Member& member, const QString& text) {
        if (!member.role && member.endsWith({u"q", u"query", u"search", u"filter"})) {
            add(readSearch(text));
        } else if (!member.role || member.isFile() || member.role == Role::Branch) {
            noteWayOut(text);
        }
        const bool isUrl = member.role == Role::Url || member.role == Role::Links || !member.role;
        const bool mayWrite = isUrl && text.contains(u"file:", Qt::CaseInsensitive) && !m_tool.isRead();
        const std::size_t first = m_effects.size();
        const bool isFilter = member.role == Role::Read && findAssignment(m_filters, m_keys) != nullptr;
        add(isFilter
                ? readFileFilter(text)
                : readText(member.role, text, mayWrite ? EffectKind::Write : EffectKind::Read, m_syntax));
        for (std::size_t index = first; index < m_effects.size(); ++index) {
            noteEffect(member, text, index);
        }
    }

    void noteWayOut(const QString& text) {
        if (!m_repository.wayOut && climbsOut(text)) {
            m_repository.wayOut = {.kind = EffectKind::Repo,
                                   .text = text,
                                   .unclear = "it leads out of the repository",
                                   .argument = pointer()};
        }
    }

    /// Keeps what the rest of the call's effects depend on.
    void noteEffect(const Member& member, const QString& text, std::size_t index) {
        Effect& effect = m_effects[index];
        if (member.role == Role::Cwd) {
            m_workingFolders.push_back(index);
            m_hasAssignedFolder = m_hasAssignedFolder || member.assignment != nullptr;
        } else if (effect.isFile()) {
            effect.file.reach = m_tool.reachOf(member.words);
            if (member.isFile() && !isFileUrl(QStringView(text).trimmed())) {
                m_plainFiles.push_back(index);
                m_repository.writesFile = m_repository.writesFile || effect.kind == EffectKind::Write;
            }
        } else if (effect.kind == EffectKind::Branch &&
                   (m_keys.size() == 1 || member.assignment != nullptr)) {
            m_repository.namesChangedBranch = m_repository.namesChangedBranch || isTheBranch(member, m_roles);
        }
    }

    void readRepositoryName(const Member& member, const QString& text, const RepositoryOwners& owners) {
        const bool isAssigned = member.assignment != nullptr;
        const QString path = withSlashes(text);
        const bool isFolder = isAbsolute(path) || path.startsWith('~') || path.startsWith(u"./") ||
                              path.startsWith(u"../") || isFileUrl(text);
        if (owners.isEmpty() && !isAssigned && (isFolder || !text.contains('/'))) {
            add(isFolder
                    ? readText(m_tool.isRead() ? Role::Read : Role::Write, text, EffectKind::Read, m_syntax)
                    : Effects());
            return;
        }
        Effects named = owners.isEmpty() ? readRepository({}, text) : owners.read(member, text);
        m_repository.namesRepository = m_repository.namesRepository || !named.empty();
        m_repository.isAssigned = m_repository.isAssigned || (isAssigned && !named.empty());
        add(std::move(named));
    }

    /// If a destination is a folder, some servers put each source into it under its own name.
    void addArrivals() {
        constexpr qsizetype maxFolderLength = 4096;
        const auto isDestination = [this](std::size_t index) {
            return m_effects[index].file.reach == Reach::BelowIfNew;
        };
        const auto found = std::ranges::find_if(m_plainFiles, isDestination);
        if (found == m_plainFiles.end()) {
            return;
        }
        const Effect destination = m_effects[*found];
        const QString folder = lexicalPath(withSlashes(destination.text)).left(maxFolderLength);
        for (const std::size_t index : std::vector(m_plainFiles)) {
            if (!isDestination(index) && m_effects[index].file.reach != Reach::Itself) {
                const QString name = lexicalPath(withSlashes(m_effects[index].text)).section('/', -1);
                m_plainFiles.push_back(m_effects.size());
                m_effects.push_back({.kind = EffectKind::Write,
                                     .text = folder + '/' + name,
                                     .isPossible = true,
                                     .argument = destination.argument,
                                     .file = {.reach = Reach::Below}});
            }
        }
    }

    /// A command, and an object or array that lost members, may have had effects of any kind.
    void addRedacted(const Member& member, const Json& value) {
        const std::optional<EffectKind> own = kindOfEffects(member.role.value_or(Role::None));
        const bool isAnyKind =
            own == EffectKind::Command || m_steps.isEmpty() || (!own && value.is_structured());
        for (int kind = 0; kind <= static_cast<int>(EffectKind::Recipient); ++kind) {
            if (isAnyKind || own == static_cast<EffectKind>(kind)) {
                add({{.kind = static_cast<EffectKind>(kind), .isRedacted = true}});
            }
        }
    }

    /// Past the limit, one unclear effect of each kind stands for the rest.
    void add(Effects effects) {
        const QString argument = effects.empty() || m_effects.size() >= maxEffects ? QString() : pointer();
        for (Effect& effect : effects) {
            if (m_effects.size() >= maxEffects) {
                if (!m_kindsPastLimit.insert(effect.kind).second) {
                    continue;
                }
                effect = {.kind = effect.kind, .unclear = "the call names over 10,000 things"};
            }
            effect.argument = argument;
            m_effects.push_back(std::move(effect));
        }
    }

    QString withSlashes(const QString& path) const {
        return m_syntax.isWindows() ? withWindowsRoot(path) : path;
    }

    QString pointer() const { return pointerToArgument(m_steps); }

    QStringList basesFor(const Environment& environment) {
        FileLocator locator(environment, environment.bases);
        QStringList bases = m_hasAssignedFolder ? QStringList() : environment.bases;
        for (const std::size_t index : m_workingFolders) {
            Effect& folder = m_effects[index];
            if (folder.isFile()) {
                locator.locate(folder);
            }
            if (bases.size() < environment.bases.size() + maxWorkingFolders) {
                bases << folder.file.paths;
                bases.removeDuplicates();
            } else {
                folder.unclear = "the call has too many working folders";
            }
        }
        return bases;
    }

    Syntax m_syntax;
    ToolName m_tool;
    const ToolRoles& m_roles;
    ToolRoles m_filters;
    QSet<QString> m_redacted;
    /// The way to the value that is being read, without and with the indexes of arrays.
    QStringList m_keys;
    QStringList m_steps;

    Effects m_effects;
    std::set<EffectKind> m_kindsPastLimit;
    /// Indexes into the effects: of each `cwd`, and of the paths that are not in a command or a URL.
    std::vector<std::size_t> m_workingFolders;
    std::vector<std::size_t> m_plainFiles;
    bool m_hasAssignedFolder = false;
    RepositoryUse m_repository;
};

} // namespace

ToolRoles joinedRoles(ToolRoles earlier, const ToolRoles& later) {
    earlier.insert(earlier.end(), later.begin(), later.end());
    return earlier;
}

Effects readEffects(const QString& tool, const Json* arguments, const ToolRoles& roles,
                    const Environment& environment, const QStringList& redacted) {
    if (arguments == nullptr) {
        return {};
    }
    const BuiltInTool* known = findBuiltInTool(tool, environment);
    if (known == nullptr) {
        const QString unprefixed = environment.builtInTools != nullptr ? bareToolName(tool) : tool;
        const QString& name = environment.bareToolName.isEmpty() ? unprefixed : environment.bareToolName;
        return CallReader(name, roles, redacted, environment.syntax).read(*arguments, environment);
    }
    const ToolRoles joined = joinedRoles(known->roles, roles);
    Syntax syntax = environment.syntax;
    syntax.shell = syntax.isWindows() ? known->windowsShell : syntax.shell;
    return CallReader(tool, joined, redacted, syntax, known->filters).read(*arguments, environment);
}

Effects readResourceEffects(const Json& parameters, const Environment& environment) {
    Json uris = Json::object();
    for (const auto& member : parameters.items()) {
        const QString text = member.value().is_string() ? member.value().get<QString>().trimmed() : QString();
        const bool isWeb =
            text.startsWith(u"http:", Qt::CaseInsensitive) || text.startsWith(u"https:", Qt::CaseInsensitive);
        if (toQString(member.key()).compare(u"uri", Qt::CaseInsensitive) == 0 && (isWeb || isFileUrl(text))) {
            uris[member.key()] = text;
        }
    }
    return readEffects("read", &uris, {}, environment);
}

Effects readValue(Role role, const QString& text, const Environment& environment) {
    const Json arguments{{"value", text}};
    return readEffects("read", &arguments, {{{"value"}, role}}, environment);
}

} // namespace toolsluice::effects
