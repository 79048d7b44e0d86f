#include "core/effects/call_reader.h"

#include "core/effects/command_argument.h"
#include "core/effects/file_locator.h"
#include "core/effects/values.h"
#include "core/json/json.h"

#include <QSet>

#include <algorithm>

namespace toolsluice::effects {

namespace {

constexpr std::size_t maxEffects = 10'000;
constexpr qsizetype maxWorkingFolders = 16;
constexpr qsizetype maxPointerLength = 1024;

/// A member of an object, with what its name and the policy say of it.
struct Member {
    const Json* holder = nullptr;
    const Json* value = nullptr;
    QString key;
    QStringList words;
    std::optional<Role> role;
    const RoleAssignment* assignment = nullptr;
    /// The `owner` members beside it.
    const std::vector<const Json*>* owners = nullptr;

    bool isFile() const { return role == Role::Read || role == Role::Write; }
    bool startsWith(std::initializer_list<QStringView> any) const {
        return !words.isEmpty() && isAmong(words.first(), any);
    }
    bool endsWith(std::initializer_list<QStringView> any) const {
        return !words.isEmpty() && isAmong(words.last(), any);
    }
};

/// An array is the words of one command, unless its name or its first item shows it to be a list of lines.
bool holdsWordsOfCommand(const Member& member, const Json& array) {
    const bool isWord =
        !array.empty() && array.front().is_string() &&
        array.front().get_ref<const std::string&>().find_first_of(" \t\n") == std::string::npos;
    if (!isWord || &array != member.value) {
        return isWord;
    }
    const bool isEachAssigned =
        member.assignment != nullptr && member.assignment->path.last().startsWith('*');
    const bool isPlural = member.key.endsWith('s', Qt::CaseInsensitive) || member.endsWith({u"list"});
    return !isEachAssigned && (!isPlural || member.endsWith({u"args", u"arguments", u"words"}));
}

/// Whether `text` leads upwards once a server has made it a part of a URL.
bool climbsOut(const QString& text) {
    return (text.contains('.') || text.contains('%')) &&
           readAsUrlPath("./" + text).section('/', 0, 0) == u"..";
}

class CallReader {
public:
    CallReader(const QString& tool, const ToolRoles& roles, const QStringList& redacted)
        : m_tool(tool), m_roles(roles), m_redacted(redacted.begin(), redacted.end()) {}

    Effects read(const Json& arguments, const Environment& environment) {
        static const Json noHolder = Json::object();
        readMember({.holder = &noHolder, .value = &arguments}, arguments);
        if (m_namesRepository) {
            addRepositoryDoubts();
        }
        for (Effect& effect : m_effects) {
            effect.file.isElsewhere = effect.file.isElsewhere && m_hasAssignedRepository;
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
    void readMember(const Member& member, const Json& value) {
        if (!m_redacted.isEmpty() && m_redacted.contains(pointer())) {
            addRedacted(member, value);
        } else if (value.is_object()) {
            readObject(member, value);
        } else if (member.role == Role::Command && isCommand(member, value)) {
            add(readCommandArgument(value, *member.holder));
        } else if (value.is_array()) {
            for (std::size_t i = 0; i < value.size(); ++i) {
                m_steps << QString::number(i);
                readMember(member, value[i]);
                m_steps.removeLast();
            }
        } else if (value.is_string()) {
            readString(member, value.get<QString>());
        } else if (value.is_number()) {
            readNumber(member, toQString(compactJson(value)));
        }
    }

    bool isCommand(const Member& member, const Json& value) const {
        if (!value.is_array()) {
            return value.is_string() && &value == member.value;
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
        std::vector<const Json*> owners;
        for (const auto& [key, value] : object.get_ref<const Json::object_t&>()) {
            members.push_back(memberOf(outer, toQString(key), value));
            members.back().holder = &object;
            members.back().owners = &owners;
            if (members.back().role == Role::Owner && !value.is_null() && owners.size() < 4) {
                owners.push_back(&value);
            }
        }
        for (const Member& member : members) {
            m_keys << member.key;
            m_steps << member.key;
            if (isPathKey(outer, member.key)) {
                readString(outer, member.key);
            }
            readMember(member, *member.value);
            m_steps.removeLast();
            m_keys.removeLast();
        }
    }

    /// Some tools take a map from path to content.
    static bool isPathKey(const Member& outer, const QString& key) {
        return outer.isFile() && (key.contains('/') || key.contains('.'));
    }

    Member memberOf(const Member& outer, const QString& key, const Json& value) const {
        Member member{.value = &value, .key = key, .words = wordsOfName(key)};
        member.assignment = m_roles.empty() ? nullptr : findAssignment(m_roles, m_keys + QStringList{key});
        if (member.assignment != nullptr) {
            member.role = member.assignment->role;
        } else if (isPathKey(outer, key)) {
            member.role = Role::None;
        } else if (outer.role == Role::Recipient && member.endsWith({u"address"})) {
            member.role = Role::Recipient;
        } else {
            member.role = m_tool.roleOf(member.words);
        }
        return member;
    }

    void readString(const Member& member, const QString& text) {
        if (member.role == Role::Repo) {
            readRepositoryName(member, text);
            return;
        }
        if (!m_wayOut && (!member.role || member.isFile() || member.role == Role::Branch) &&
            climbsOut(text)) {
            m_wayOut = {.kind = EffectKind::Repo,
                        .text = text,
                        .unclear = "it leads out of the repository",
                        .argument = pointer()};
        }
        if (!member.role && member.endsWith({u"q", u"query", u"search", u"filter"})) {
            add(readSearch(text));
        }
        const bool isUrl = member.role == Role::Url || !member.role;
        const bool mayWrite = isUrl && text.contains(u"file:", Qt::CaseInsensitive) && !m_tool.isRead();
        Effects effects = readText(member.role, text, mayWrite ? EffectKind::Write : EffectKind::Read);
        for (Effect& effect : effects) {
            if (effect.isFile() && member.role != Role::Command) {
                effect.file.reach = reachOf(member);
                // It stays set only if the call turns out to have an assigned repository.
                effect.file.isElsewhere = member.isFile() && !isFileUrl(QStringView(text).trimmed());
            }
        }
        const std::size_t first = m_effects.size();
        add(std::move(effects));
        for (std::size_t i = first; member.role == Role::Cwd && i < m_effects.size(); ++i) {
            m_workingFolders.push_back(i);
            m_hasAssignedFolder = m_hasAssignedFolder || member.assignment != nullptr;
        }
    }

    Reach reachOf(const Member& member) const {
        if (member.role == Role::Cwd || !m_tool.reachesBelow()) {
            return Reach::Itself;
        }
        const bool isDestination =
            member.startsWith({u"destination", u"dest", u"dst", u"to", u"new", u"output"}) ||
            (member.startsWith({u"target"}) && m_tool.has({u"move", u"copy", u"rename"}));
        return isDestination ? Reach::BelowIfNew : Reach::Below;
    }

    void readRepositoryName(const Member& member, const QString& text) {
        const bool isAssigned = member.assignment != nullptr;
        const bool isFolder = text.startsWith('/') || text.startsWith('~') || text.startsWith(u"./") ||
                              text.startsWith(u"../") || isFileUrl(text);
        const std::size_t before = m_effects.size();
        for (const Json* owner : *member.owners) {
            add(owner->is_string()
                    ? readRepository(owner->get<QString>(), text)
                    : Effects{{.kind = EffectKind::Repo, .text = text, .unclear = "its owner is not text"}});
        }
        if (member.owners->empty() && isFolder && !isAssigned) {
            add(readText(m_tool.isRead() ? Role::Read : Role::Write, text, EffectKind::Read));
            return;
        }
        if (member.owners->empty() && (isAssigned || text.contains('/'))) {
            add(readText(Role::Repo, text, EffectKind::Read));
        }
        m_namesRepository = m_namesRepository || m_effects.size() > before;
        m_hasAssignedRepository = m_hasAssignedRepository || (isAssigned && m_effects.size() > before);
    }

    void readNumber(const Member& member, const QString& text) {
        const std::optional<EffectKind> kind = kindOfEffects(member.role.value_or(Role::None));
        const bool isCount = member.assignment == nullptr &&
                             member.startsWith({u"max", u"min", u"num", u"number", u"total", u"limit"});
        if (!kind || isCount) {
            return;
        }
        if (kind == EffectKind::Repo || kind == EffectKind::Branch || kind == EffectKind::Recipient) {
            readString(member, text);
        } else {
            add({{.kind = *kind, .text = text, .unclear = "it is a number, not text"}});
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
        const QString argument = effects.empty() || m_effects.size() > 2 * maxEffects ? QString() : pointer();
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

    QString pointer() const {
        QString text;
        for (auto step = m_steps.begin(); step != m_steps.end() && text.size() < maxPointerLength; ++step) {
            text += '/' + pointerSegment(step->left(maxPointerLength));
        }
        return text;
    }

    /// What a call on a repository may reach without naming it.
    void addRepositoryDoubts() {
        const auto has = [this](EffectKind kind) {
            return std::ranges::find(m_effects, kind, &Effect::kind) != m_effects.end();
        };
        const auto isWrittenFile = [](const Effect& effect) {
            return effect.kind == EffectKind::Write && effect.file.isElsewhere;
        };
        const bool writes = std::ranges::any_of(m_effects, isWrittenFile) &&
                            !m_tool.has({u"comment", u"comments", u"review"});
        // "create_merge_request" merges nothing.
        const bool merges = m_tool.has({u"merge"}) && !m_tool.has({u"create", u"update"}) && !m_tool.isRead();
        if ((writes || merges) && !has(EffectKind::Branch)) {
            add({{.kind = EffectKind::Branch,
                  .unclear = "the call does not name the branch that it changes"}});
        }
        if (m_wayOut) {
            m_effects.push_back(*m_wayOut);
        }
    }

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

    ToolName m_tool;
    const ToolRoles& m_roles;
    QSet<QString> m_redacted;
    /// The way to the value that is being read, without and with the indexes of arrays.
    QStringList m_keys;
    QStringList m_steps;

    Effects m_effects;
    std::set<EffectKind> m_kindsPastLimit;
    /// Indexes into the effects.
    std::vector<std::size_t> m_workingFolders;
    /// It counts only if the call turns out to name a repository.
    std::optional<Effect> m_wayOut;
    bool m_hasAssignedFolder = false;
    bool m_namesRepository = false;
    bool m_hasAssignedRepository = false;
};

} // namespace

Effects readEffects(const QString& tool, const Json* arguments, const ToolRoles& roles,
                    const Environment& environment, const QStringList& redacted) {
    return arguments != nullptr ? CallReader(tool, roles, redacted).read(*arguments, environment) : Effects();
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
