#pragma once

#include "core/effects/effect.h"

#include <QStringList>

#include <array>
#include <optional>
#include <vector>

namespace toolsluice::effects {

/// What an argument holds, and so which effects are read from it.
enum class Role { Read, Write, Cwd, Command, Sql, Url, Repo, Owner, Branch, Recipient, Patch, Links, None };

inline constexpr std::array allRoles{Role::Read,  Role::Write, Role::Cwd,   Role::Command, Role::Sql,
                                     Role::Url,   Role::Repo,  Role::Owner, Role::Branch,  Role::Recipient,
                                     Role::Patch, Role::Links, Role::None};

/// "cwd", as a policy writes it.
QString nameOf(Role role);

/// One member of a tool's entry in a policy's `roles`.
struct RoleAssignment {
    /// The keys after `args.`. It also covers the items of an array there, and a final `**` all below.
    QStringList path;
    Role role = Role::None;

    bool operator==(const RoleAssignment&) const = default;
};

using ToolRoles = std::vector<RoleAssignment>;

/// The most exact assignment that covers `path`, and of equals the last. Null if there is none.
/// Letter case is ignored, as some servers do.
const RoleAssignment* findAssignment(const ToolRoles& roles, const QStringList& path);

/// The lower-case words of a name: "working" and "dir" for workingDir and working_dir.
QStringList wordsOfName(QStringView name);

/// What a tool's name says of its arguments. Nothing that its server says counts.
class ToolName {
public:
    explicit ToolName(const QString& name);

    /// Whether the name alone earns the Read badge.
    bool isRead() const;
    /// Whether it moves, copies or deletes, and so may act on a whole folder.
    bool reachesBelow() const;
    /// How much of a folder it acts on, if the argument with this name holds one.
    Reach reachOf(const QStringList& argumentWords) const;
    /// Not "create_merge_request", where the word is part of a noun.
    bool merges() const;
    bool has(std::initializer_list<QStringView> words) const;
    bool endsWith(QStringView word) const { return m_words.endsWith(word.toString()); }

    /// The role of an argument by its name. With none, a value that is a URL still has its effect.
    std::optional<Role> roleOf(const QStringList& argumentWords) const;
    /// Whether a patch in that argument is read as one, unless a role is assigned. In content it is only
    /// text.
    bool mayTakePatch(const QStringList& argumentWords) const;

private:
    bool moves() const;
    bool takesSql() const;
    bool changesBranch(const QStringList& words) const;
    bool isFileName(const QStringList& words) const;

    QString m_name;
    QStringList m_words;
};

/// The role that an argument has when `tool` is called: the assigned one, or else the one by its name.
std::optional<Role> roleAtCall(const QString& tool, const QStringList& path, const ToolRoles& roles = {});

bool isAmong(QStringView word, std::initializer_list<QStringView> words);

} // namespace toolsluice::effects
