#include "core/effects/roles.h"

#include "core/risk/classify.h"

#include <QHash>

#include <algorithm>
#include <mutex>

namespace toolsluice::effects {

namespace {

constexpr qsizetype maxNameLength = 256;

risk::Category badgeByName(const QString& name) {
    constexpr qsizetype maxRemembered = 4096;
    static std::mutex mutex;
    static QHash<QString, risk::Category> badges;
    const std::scoped_lock lock(mutex);
    if (const auto known = badges.constFind(name); known != badges.cend()) {
        return *known;
    }
    if (badges.size() >= maxRemembered) {
        badges.clear();
    }
    return badges[name] = risk::classify(Tool{.name = name}).category;
}

QStringList withoutItemSteps(QStringList path) {
    path.removeAll(u"*");
    return path;
}

/// "file_name" is a file, and "channel_id" a channel.
QStringList withoutLabelWords(QStringList words) {
    while (words.size() > 1 && isAmong(words.last(), {u"name", u"names", u"full", u"list", u"address",
                                                      u"addresses", u"addr", u"string", u"line"})) {
        words.removeLast();
    }
    if (words.size() == 2 && isAmong(words.first(), {u"channel", u"recipient"}) &&
        isAmong(words.last(), {u"id", u"ids"})) {
        words.removeLast();
    }
    return words;
}

bool isWorkingFolderName(const QStringList& words) {
    return isAmong(words.last(), {u"cwd", u"workdir", u"workingdir", u"workingdirectory"}) ||
           (words.size() > 1 && isAmong(words[words.size() - 2], {u"work", u"working"}) &&
            isAmong(words.last(), {u"dir", u"directory", u"folder"}));
}

bool isContentName(const QString& noun) {
    return isAmong(noun, {u"content", u"contents", u"text", u"body", u"pattern", u"patterns", u"message",
                          u"description", u"title", u"subject", u"comment", u"str", u"old", u"new"});
}

bool isRecipientName(const QStringList& words) {
    if (isAmong(words.first(), {u"from", u"sender", u"reply", u"author", u"committer"})) {
        return false;
    }
    return isAmong(words.last(), {u"cc", u"bcc", u"recipient", u"recipients", u"participants", u"attendees",
                                  u"email", u"emails", u"channel", u"channels"}) ||
           (words.size() == 1 && isAmong(words.first(), {u"to", u"user", u"users"}));
}

std::optional<Role> roleOfNoun(const QString& noun) {
    if (isAmong(noun, {u"command", u"commands", u"cmd", u"cmds", u"cmdline", u"commandline", u"argv"})) {
        return Role::Command;
    }
    if (isAmong(noun, {u"url", u"urls", u"uri", u"uris", u"endpoint", u"endpoints", u"href"})) {
        return Role::Url;
    }
    if (isAmong(noun, {u"repo", u"repos", u"repository", u"repositories"})) {
        return Role::Repo;
    }
    if (noun == u"owner") {
        return Role::Owner;
    }
    return isContentName(noun) ? std::optional(Role::None) : std::nullopt;
}

} // namespace

QString nameOf(Role role) {
    constexpr std::array names{"read",  "write",  "cwd",       "command", "sql",   "url", "repo",
                               "owner", "branch", "recipient", "patch",   "links", "none"};
    return names.at(static_cast<std::size_t>(role));
}

bool isAmong(QStringView word, std::initializer_list<QStringView> words) {
    return std::ranges::find(words, word) != words.end();
}

const RoleAssignment* findAssignment(const ToolRoles& roles, const QStringList& path) {
    if (roles.empty()) {
        return nullptr;
    }
    const QStringList keys = withoutItemSteps(path);
    const auto isSameKey = [](const QString& one, const QString& other) {
        return one.compare(other, Qt::CaseInsensitive) == 0;
    };
    const RoleAssignment* best = nullptr;
    qsizetype bestRank = 0;
    for (const RoleAssignment& each : roles) {
        QStringList assigned = withoutItemSteps(each.path);
        const bool coversBelow = assigned.removeAll(u"**") > 0;
        const bool fits = coversBelow ? assigned.size() <= keys.size() : assigned.size() == keys.size();
        const qsizetype rank = assigned.size() + (coversBelow ? 0 : 1);
        if (fits && rank >= bestRank &&
            std::equal(assigned.cbegin(), assigned.cend(), keys.begin(), isSameKey)) {
            best = &each;
            bestRank = rank;
        }
    }
    return best;
}

QStringList wordsOfName(QStringView name) {
    name = name.right(maxNameLength);
    QStringList words;
    qsizetype start = 0;
    for (qsizetype at = 0; at <= name.size(); ++at) {
        const bool isLetter = at < name.size() && name[at].isLetter();
        // The "P" starts a word both in filePath and in PDFPath, but not the "L" in URLs.
        const bool startsWord = isLetter && at > start && name[at].isUpper() &&
                                (name[at - 1].isLower() || (at + 2 < name.size() && name[at + 1].isLower()));
        if (!isLetter || startsWord) {
            if (at > start) {
                words << name.sliced(start, at - start).toString().toCaseFolded();
            }
            start = isLetter ? at : at + 1;
        }
    }
    return words;
}

ToolName::ToolName(const QString& name) : m_name(name.left(maxNameLength)), m_words(wordsOfName(m_name)) {}

bool ToolName::isRead() const {
    return badgeByName(m_name) == risk::Category::Read;
}

bool ToolName::has(std::initializer_list<QStringView> words) const {
    return std::ranges::any_of(m_words, [&](const QString& word) { return isAmong(word, words); });
}

bool ToolName::moves() const {
    return has({u"move", u"mv", u"rename", u"copy", u"cp", u"symlink"});
}

bool ToolName::reachesBelow() const {
    return moves() || has({u"delete", u"remove", u"rm", u"rmdir", u"trash", u"purge", u"wipe", u"erase",
                           u"zip", u"archive", u"compress"});
}

Reach ToolName::reachOf(const QStringList& argumentWords) const {
    const QString first = argumentWords.value(0);
    // To `remove_dependency`, `project_dir` only says where.
    const bool isPlace =
        isAmong(first, {u"repo", u"repository", u"project", u"workspace", u"root"}) && !has({first});
    if (!reachesBelow() || isPlace) {
        return Reach::Itself;
    }
    if (isAmong(first, {u"destination", u"dest", u"dst", u"to", u"new", u"output"}) ||
        (first == u"target" && has({u"move", u"copy", u"rename"}))) {
        return Reach::BelowIfNew;
    }
    const bool copies = has({u"copy", u"cp", u"symlink", u"zip", u"archive", u"compress"});
    const bool isOfFiles =
        m_words.size() == 1 || ToolName(m_words.last()).reachesBelow() ||
        has({u"file", u"files", u"dir", u"directory", u"directories", u"folder", u"folders", u"path",
             u"paths", u"item", u"items", u"entry", u"tree", u"recursive", u"project", u"workspace"});
    return isOfFiles && !copies ? Reach::Below : Reach::Inside;
}

bool ToolName::merges() const {
    return m_words.count("merge") > m_words.join(' ').count("merge request");
}

/// Not "from_branch" or "base_branch", which are only read.
bool ToolName::changesBranch(const QStringList& words) const {
    const bool isBranch =
        isAmong(words.last(), {u"branch", u"branches"}) || (words.last() == u"ref" && endsWith(u"ref"));
    return isBranch && (words.size() == 1 || isAmong(words.first(), {u"new", u"git", u"remote"})) &&
           !has({u"checkout", u"switch"}) && !isRead();
}

bool ToolName::takesSql() const {
    return m_name.contains(u"sql", Qt::CaseInsensitive) ||
           m_name.section('.', -1).compare(u"query", Qt::CaseInsensitive) == 0;
}

bool ToolName::isFileName(const QStringList& words) const {
    if (words.size() > 1 && isAmong(words.first(), {u"json", u"x", u"url", u"api", u"field", u"property",
                                                    u"sort", u"exclude", u"excluded", u"ignore"})) {
        // "json_file" is a file, and "json_path" is not.
        return isAmong(words.last(), {u"file", u"filename"}) && words.first() != u"exclude";
    }
    if (words.size() > 2 && isAmong(words.first(), {u"path", u"file"}) && words[1] == u"in") {
        return true;
    }
    if (words.size() == 1 &&
        (isAmong(words.first(), {u"source", u"sources", u"src", u"destination", u"dest", u"dst"}) ||
         (isAmong(words.first(), {u"from", u"to", u"target"}) && moves()))) {
        return true;
    }
    return isAmong(words.last(), {u"path", u"paths", u"pathname", u"file", u"files", u"filename",
                                  u"filenames", u"filepath", u"filepaths", u"dir", u"dirs", u"dirname",
                                  u"dirpath", u"directory", u"directories", u"folder", u"folders"});
}

std::optional<Role> ToolName::roleOf(const QStringList& argumentWords) const {
    if (argumentWords.isEmpty()) {
        return std::nullopt;
    }
    const QStringList words = withoutLabelWords(argumentWords);
    const QString& noun = words.last();
    if (isWorkingFolderName(words)) {
        return Role::Cwd;
    }
    if (isFileName(words)) {
        const bool isOutput = isAmong(words.first(), {u"output", u"out", u"save"});
        return isRead() && !isOutput ? Role::Read : Role::Write;
    }
    const bool isStatement = isAmong(noun, {u"query", u"queries", u"statement", u"statements"});
    if (noun == u"sql" || (isStatement && (words.first() == u"sql" || takesSql()))) {
        return Role::Sql;
    }
    if (changesBranch(words)) {
        return Role::Branch;
    }
    if (isRecipientName(words) && !isRead()) {
        return Role::Recipient;
    }
    return roleOfNoun(noun);
}

bool ToolName::mayTakePatch(const QStringList& argumentWords) const {
    const std::optional<Role> role = roleOf(argumentWords);
    return !role || role == Role::Command || endsWith(u"patch") || argumentWords.contains(u"patch");
}

std::optional<Role> roleAtCall(const QString& tool, const QStringList& path, const ToolRoles& roles) {
    if (const RoleAssignment* assigned = findAssignment(roles, path)) {
        return assigned->role;
    }
    const QStringList keys = withoutItemSteps(path);
    return keys.isEmpty() ? std::nullopt : ToolName(tool).roleOf(wordsOfName(keys.last()));
}

} // namespace toolsluice::effects
