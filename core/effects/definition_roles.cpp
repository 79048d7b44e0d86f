#include "core/effects/definition_roles.h"

#include "core/effects/arguments/command_siblings.h"
#include "core/effects/named_argument.h"
#include "core/risk/classify.h"

#include <QRegularExpression>

#include <algorithm>

namespace toolsluice::effects {

namespace {

bool isFileRole(std::optional<Role> role) {
    return role == Role::Read || role == Role::Write;
}

class DefinitionReader {
public:
    DefinitionReader(const Tool& tool, const std::vector<Argument>& arguments)
        : m_tool(tool), m_name(tool.name),
          m_description(tool.description.left(maxDescriptionRead).simplified()),
          m_arguments(namedArgumentsOf(tool.name, arguments)) {}

    const std::vector<NamedArgument>& arguments() const { return m_arguments; }

    /// Nothing if the argument's name says enough.
    std::optional<Role> roleToAssign(const NamedArgument& argument) {
        std::optional<Role> role;
        if (!argument.byName || argument.byName == Role::None) {
            role = argument.takesText && argument.choices.empty() ? describedRole(argument) : std::nullopt;
        } else if (argument.takesText || argument.takesNumber) {
            role = correctedRole(argument, *argument.byName);
        }
        // With no role, a call cannot tell these from a spare argument.
        const bool needsRole = role == Role::Repo || role == Role::Cwd ||
                               (role == Role::Branch && argument.path != QStringList{"branch"});
        return role != argument.byName || needsRole ? role : std::nullopt;
    }

private:
    std::optional<Role> correctedRole(const NamedArgument& argument, Role byName) {
        switch (byName) {
        case Role::Read:
        case Role::Write:
            if (namesNoFile(argument)) {
                return Role::None;
            }
            return isWorkingFolder(argument) ? Role::Cwd : fileRole(argument);
        case Role::Cwd:
            return isInContainer(argument) ? Role::None : Role::Cwd;
        case Role::Command:
            return namesAnOperation(argument) ? Role::None : byName;
        case Role::Sql:
            return isAnotherQueryLanguage(argument) ? Role::None : byName;
        case Role::Url:
            return choosesAmongWords(argument) ? Role::None : byName;
        case Role::Repo:
            return repositoryRole(argument);
        case Role::Branch:
            return onlyReads() ? Role::None : byName;
        case Role::Recipient:
            return recipientRole(argument);
        case Role::Owner:
        case Role::Patch:
        case Role::Links:
        case Role::None:
            break;
        }
        return byName;
    }

    /// The role of an argument whose name gives it no effect.
    std::optional<Role> describedRole(const NamedArgument& argument) {
        static const Wording branch = Wording::opening("(?:name of the )?branch to (?:push|commit|delete)");
        static const Wording recipient =
            Wording::opening("recipients?(?:'s)? (?:e-?mail|phone|address(?:es)?|number|id)s?");
        if (holdsSql(argument)) {
            return Role::Sql;
        }
        const auto isItsCommand = [&](const NamedArgument& each) {
            return each.byName == Role::Command && each.isBeside(argument) && !namesAnOperation(each);
        };
        if (holdsCommand(argument) || (namesWordsOfCommand(argument.words) && hasArgument(isItsCommand))) {
            return Role::Command;
        }
        if (argument.byName == Role::None) {
            return std::nullopt;
        }
        if (isWorkingFolder(argument) || isDescribedAsPath(argument) || isItsFile(argument)) {
            const Role role = isWorkingFolder(argument) ? Role::Cwd : fileRole(argument);
            return isInContainer(argument) ? std::nullopt : std::optional(role);
        }
        if (isDescribedAsUrl(argument)) {
            return Role::Url;
        }
        if (namesHostedProject(argument)) {
            return Role::Repo;
        }
        if (branch.isIn(argument.description)) {
            return Role::Branch;
        }
        if (recipient.isIn(argument.description) && !m_name.isRead()) {
            return Role::Recipient;
        }
        return partOfRepositoryName(argument);
    }

    risk::Category category() {
        if (!m_category) {
            m_category = risk::classify(m_tool).category;
        }
        return *m_category;
    }

    bool onlyReads() {
        static const Wording changes(
            "(?:writ|sav|creat|delet|remov|mov|renam|updat|modif|edit|replac|overwrit|"
            "send|post|push|fix|format|chang|convert|generat|extract)\\w{0,4}");
        const bool isStated = m_tool.hints.readOnly.value_or(!changes.isIn(m_description));
        return isStated && !m_name.reachesBelow() && category() == risk::Category::Read;
    }

    bool hasArgument(const std::function<bool(const NamedArgument&)>& test) const {
        return std::ranges::any_of(m_arguments, test);
    }

    Role fileRole(const NamedArgument& argument) {
        static const Wording input(
            "files? (?:paths? )?to (?:be )?(?:upload|attach|drop)\\w{0,3}|^load \\w+ from|"
            "(?:path|file) is read");
        if (isDescribedAsOutput(argument)) {
            return Role::Write;
        }
        if (m_name.isRead()) {
            const bool changes =
                category() == risk::Category::Write || category() == risk::Category::Destructive;
            return changes ? Role::Write : Role::Read;
        }
        // An upload into a repository or a bucket names the file that it makes there in the same words.
        const bool isInput =
            (input.isIn(argument.description) || argument.nameHas({u"attachment", u"attachments"})) &&
            !m_name.reachesBelow() && !hasArgument([](const NamedArgument& each) {
                return each.isCalled({u"content", u"contents", u"base"});
            });
        return isInput || onlyReads() ? Role::Read : Role::Write;
    }

    bool isInContainer(const NamedArgument& argument) const {
        static const Wording inside("(?:in|inside|within) (?:the|a) (?:container|pod)");
        static const Wording outside("host|local|locally|mount\\w*|volumes?|bind");
        const bool isSaid = inside.isIn(argument.description) || argument.nameHas({u"container"});
        const bool isImplied = wordsOfName(m_tool.name).join(' ').endsWith(u" in container") &&
                               !m_name.has({u"copy", u"upload", u"download", u"mount", u"load", u"import"});
        return (isSaid || isImplied) && !outside.isIn(argument.description + ' ' + argument.words.join(' '));
    }

    bool namesNoFile(const NamedArgument& argument) const {
        static const Wording otherPath(
            "(?:api|url|request|endpoint|http|json|key|property|documentation|cookie) ?(?:path|route)|"
            "urls with|"
            "api endpoint|json pointer|xpath|jmespath|dot notation");
        static const Wording otherEnd("language|currency|source code|airport|city|coordinates|latitude|"
                                      "time ?zone|account|wallet");
        if (isInContainer(argument)) {
            return true;
        }
        if (mentionsFiles(argument.description) || m_name.has({u"file", u"files", u"directory", u"dir"})) {
            return false;
        }
        if (m_name.has({u"cookie"}) && !m_name.has({u"save", u"load", u"export", u"import", u"jar"})) {
            return argument.words == QStringList{"path"};
        }
        const bool isEnd =
            argument.isCalled({u"source", u"sources", u"src", u"destination", u"dest", u"dst"});
        if (isEnd && !argument.description.contains(u"path", Qt::CaseInsensitive)) {
            return otherEnd.isIn(argument.description) || choosesAmongWords(argument);
        }
        return choosesAmongWords(argument) ||
               (argument.isCalled({u"path", u"paths"}) && otherPath.isIn(argument.description));
    }

    /// An assigned `cwd` is the only base of relative paths, so it takes a command to run there.
    bool isWorkingFolder(const NamedArgument& argument) const {
        static const Wording folder = Wording::opening("(?:current )?working (?:directory|folder)");
        return folder.isIn(argument.description) &&
               hasArgument([](const NamedArgument& each) { return each.byName == Role::Command; });
    }

    /// An editor's `command` is one of "view" and "create", whereas a runner's may be one of "git" and "npm".
    bool namesAnOperation(const NamedArgument& argument) const {
        return choosesAmongWords(argument) &&
               !m_name.has(
                   {u"run", u"exec", u"execute", u"shell", u"bash", u"terminal", u"spawn", u"command"}) &&
               !hasArgument([](const NamedArgument& each) {
                   return each.isCalled({u"args", u"arguments"});
               });
    }

    bool holdsCommand(const NamedArgument& argument) const {
        static const Wording command =
            Wording::opening("(?:(?:full|raw|single) )?(?:(?:shell|bash|terminal) (?:command|script)s?|"
                             "commands?(?: line)? to (?:be )?(?:run|executed?))");
        const bool isTyped = argument.isCalled({u"input", u"stdin", u"keys", u"text", u"script"}) &&
                             (m_name.has({u"terminal", u"shell", u"bash", u"tmux", u"pty"}) ||
                              wordsOfName(m_tool.name).endsWith("process")) &&
                             !m_name.isRead();
        return isTyped || command.isIn(argument.description);
    }

    bool holdsSql(const NamedArgument& argument) const {
        static const Wording sql(
            "(?:t-|my|ms|postgre)?sql|mariadb|redshift|sqlite|postgres|duckdb|clickhouse|bigquery|snowflake|"
            "(?-i:SELECT|INSERT|CREATE TABLE)");
        static const Wording statement =
            Wording::opening("(?:\\S+ ){0,2}sql (?:query|queries|statements?|commands?|scripts?)|sql to");
        static const Wording other(
            "natural language|plain english|question|search|keywords?|sql-like|clause");
        static const Wording runs("execut\\w+|runs?|running|reads?|quer(?:y|ies)|explains?");
        if (other.isIn(argument.description)) {
            return false;
        }
        const QString said = wordsOfName(m_tool.name).join(' ') + ' ' + m_description;
        const bool runsSql = sql.isIn(said) && runs.isIn(said) && !m_name.has({u"search", u"docs"});
        if (argument.isCalled({u"query", u"queries", u"statement", u"statements", u"stmt", u"ddl"})) {
            return sql.isIn(argument.description) || runsSql ||
                   (m_name.endsWith(u"table") && m_name.has({u"create", u"alter"}));
        }
        if (runsSql && m_name.endsWith(u"query") && m_arguments.size() == 1) {
            return true;
        }
        return argument.isCalled({u"text", u"q", u"script", u"code", u"input", u"body", u"content"}) &&
               statement.isIn(argument.description);
    }

    bool isAnotherQueryLanguage(const NamedArgument& argument) const {
        static const Wording other("graphql|promql|logql|jql|cypher|sparql|lucene|natural[ -]language|"
                                   "search (?:query|terms?|text)");
        const QString all =
            m_tool.name + ' ' + m_description + ' ' + argument.description + argument.path.last();
        return other.isIn(argument.description) && !all.contains(u"sql", Qt::CaseInsensitive);
    }

    Role recipientRole(const NamedArgument& argument) {
        static const Wording other("dates?|time|timestamp|currency|language|units?|line|page|revision|commit|"
                                   "(?:relation|edge) ends");
        static const Wording person("recipients?|e-?mails?|address(?:es)?|phone|users?|channels?|chat|send|"
                                    "contacts?|wallet|account");
        if (argument.isCalled({u"to"}) && isDescribedAsPath(argument)) {
            return Role::Write;
        }
        if (argument.isCalled({u"to"}) && isDescribedAsUrl(argument)) {
            return Role::Url;
        }
        const bool isOther = argument.isCalled({u"to"}) && !person.isIn(argument.description) &&
                             (argument.format.startsWith(u"date") || other.isIn(argument.description));
        return isOther || onlyReads() ? Role::None : Role::Recipient;
    }

    static bool isOwner(const NamedArgument& argument) {
        return argument.byName == Role::Owner ||
               (!argument.byName &&
                argument.isCalled({u"org", u"organization", u"organisation", u"namespace"}));
    }

    std::optional<Role> repositoryRole(const NamedArgument& argument) {
        static const Wording hosted("github|gitlab|gitea|forgejo|bitbucket|(?:owner|org|user)/\\w+");
        static const Wording local("local|directory|folder|path to");
        if (local.isIn(argument.description)) {
            const bool isOnlyLocal = !hosted.isIn(argument.description) &&
                                     !argument.description.contains(u"url", Qt::CaseInsensitive);
            return isOnlyLocal ? std::optional(fileRole(argument)) : std::nullopt;
        }
        const bool hasOwner =
            hasArgument([&](const NamedArgument& each) { return isOwner(each) && each.isBeside(argument); });
        const bool isHosted = hasOwner || hosted.isIn(argument.description);
        return isHosted && !mayUseThisDisk() ? std::optional(Role::Repo) : std::nullopt;
    }

    /// An argument with a general name, where the tool shows that it holds a file.
    bool isItsFile(const NamedArgument& argument) const {
        static const Wording other("ids?|base64|urls?|format|type|encoded");
        if (argument.words.size() != 1 || argument.path.size() != 1 || other.isIn(argument.description)) {
            return false;
        }
        if (argument.isCalled({u"name", u"location"})) {
            return (m_name.endsWith(u"file") || m_description.contains(u"from disk")) &&
                   !hasArgument([](const NamedArgument& each) {
                       return isFileRole(each.byName) || each.nameHas({u"id"});
                   });
        }
        return argument.isCalled({u"attachment", u"attachments"}) ||
               (argument.isCalled({u"output", u"out"}) && m_name.has({u"download", u"save", u"export"}));
    }

    /// GitLab calls a repository a project, and takes its number or its path.
    bool namesHostedProject(const NamedArgument& argument) const {
        static const Wording path("url-encoded path");
        return argument.words == QStringList{"project", "id"} && path.isIn(argument.description) &&
               !mayUseThisDisk();
    }

    /// An assigned repository takes every path of the call off this disk, which would hide a clone's folder.
    bool mayUseThisDisk() const {
        static const Wording disk("local|locally|absolute|disk|file ?system|sav(?:e|ed)|output|"
                                  "(?:clon|download|upload|attach|export|extract)\\w*");
        const bool transfers =
            m_name.has({u"clone", u"checkout", u"download", u"upload", u"attach", u"export", u"import",
                        u"sync", u"asset", u"artifact", u"save", u"local"});
        return hasArgument([&](const NamedArgument& each) {
            if (!each.takesText || !(isFileRole(each.byName) || isDescribedAsPath(each))) {
                return each.byName == Role::Command || each.byName == Role::Cwd;
            }
            const bool isPlainName = std::ranges::all_of(each.words, [](const QString& word) {
                return isAmong(word, {u"path", u"paths", u"file", u"files", u"name", u"filename", u"filepath",
                                      u"old", u"new", u"previous"});
            });
            return transfers || !isPlainName || disk.isIn(each.description);
        });
    }

    /// `organization` and `name`, as on a tool that creates a repository.
    std::optional<Role> partOfRepositoryName(const NamedArgument& argument) const {
        static const Wording repository = Wording::opening("repository name|name of the (?:new )?repository");
        const auto isName = [&](const NamedArgument& each) {
            return !each.byName && each.isCalled({u"name"}) && repository.isIn(each.description) &&
                   m_name.has({u"repo", u"repository"}) && !hasArgument([](const NamedArgument& other) {
                       return other.byName == Role::Repo || isFileRole(other.byName);
                   });
        };
        if (isName(argument)) {
            return Role::Repo;
        }
        // Beside a real owner, an organisation is something else, such as the place of a fork.
        const bool ownsRepository =
            isOwner(argument) &&
            !hasArgument([](const NamedArgument& each) { return each.byName == Role::Owner; }) &&
            hasArgument([&](const NamedArgument& each) {
                return each.isBeside(argument) && !each.description.contains(u"url", Qt::CaseInsensitive) &&
                       (each.byName == Role::Repo || isName(each));
            });
        return ownsRepository ? std::optional(Role::Owner) : std::nullopt;
    }

    const Tool& m_tool;
    ToolName m_name;
    QString m_description;
    std::vector<NamedArgument> m_arguments;
    std::optional<risk::Category> m_category;
};

} // namespace

ToolRoles rolesToAssign(const Tool& tool) {
    DefinitionReader reader(tool, readArgumentSchema(*tool.inputSchema).arguments);
    // A policy writes a path with dots, so it cannot name every key.
    const auto isUnwritable = [](const QString& key) {
        static const QRegularExpression unwritable(R"(\A(?:\d*|\*\*)\z|[.\]])");
        return key.contains(unwritable);
    };
    ToolRoles roles;
    for (const NamedArgument& argument : reader.arguments()) {
        const std::optional<Role> role = reader.roleToAssign(argument);
        if (role && std::ranges::none_of(argument.path, isUnwritable)) {
            roles.push_back({argument.path, *role});
        }
    }
    return roles;
}

std::optional<Role> likelyRoleOf(const Argument& argument) {
    const Tool unknown;
    DefinitionReader reader(unknown, {argument});
    if (reader.arguments().empty() || !reader.arguments().front().takesText) {
        return std::nullopt;
    }
    const NamedArgument& named = reader.arguments().front();
    const std::optional<Role> assigned = reader.roleToAssign(named);
    return assigned ? assigned : named.byName;
}

bool isAmount(const Argument& argument) {
    QStringList keys = argument.path;
    keys.removeAll("*");
    const auto isOfAmount = [](const QString& word) {
        return isAmong(word, {u"amount", u"amounts", u"price", u"total", u"cost", u"cents", u"quantity",
                              u"qty", u"budget", u"fee"});
    };
    return (argument.accepts(ValueType::Number) || argument.accepts(ValueType::Integer)) &&
           std::ranges::any_of(wordsOfName(keys.value(keys.size() - 1)), isOfAmount);
}

} // namespace toolsluice::effects
