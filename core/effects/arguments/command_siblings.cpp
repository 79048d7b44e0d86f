#include "core/effects/arguments/command_siblings.h"

#include "core/effects/commands/command_line.h"
#include "core/effects/commands/programs.h"
#include "core/effects/values.h"
#include "core/json/json.h"

#include <algorithm>

namespace toolsluice::effects {

namespace {

/// The siblings are read again with each command, so these keep the time linear.
constexpr std::size_t maxArgumentLists = 2;
constexpr int maxCommandsWithSiblings = 32;

QString wordText(const Json& value) {
    return value.is_string() ? value.get<QString>() : toQString(compactJson(value));
}

enum class WordQuoting { Quoted, AsIs };

QString lineOfWords(const Json& words, WordQuoting quoting, ShellDialect shell) {
    if (!words.is_array()) {
        return wordText(words);
    }
    QStringList texts;
    for (const Json& word : words) {
        texts << (quoting == WordQuoting::Quoted ? quotedWord(wordText(word), shell) : wordText(word));
    }
    return texts.join(' ');
}

bool namesVariables(const Member& member) {
    return member.endsWith({u"env", u"envs", u"environment"}) ||
           (member.startsWith({u"env", u"environment"}) && member.endsWith({u"vars", u"variables"}));
}

/// A command that cannot be read may do anything.
void addUnreadableCommand(Effects& effects, const QString& text, const QString& why) {
    for (const EffectKind kind :
         {EffectKind::Command, EffectKind::Write, EffectKind::Host, EffectKind::Branch}) {
        effects.push_back(
            {.kind = kind, .text = kind == EffectKind::Command ? text : QString(), .unclear = why});
    }
}

} // namespace

bool namesWordsOfCommand(const QStringList& nameWords) {
    return !nameWords.isEmpty() && isAmong(nameWords.last(), {u"args", u"arguments"});
}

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
    return !isEachAssigned && (!isPlural || namesWordsOfCommand(member.words) || member.endsWith({u"words"}));
}

CommandSiblings::CommandSiblings(const std::vector<Member>& members, Syntax syntax) : m_syntax(syntax) {
    const auto isCommand = [](const Member& each) {
        return each.role == Role::Command && !each.value->is_null() && !namesWordsOfCommand(each.words);
    };
    if (std::ranges::none_of(members, isCommand)) {
        return;
    }
    for (const Member& member : members) {
        const Json& value = *member.value;
        if (member.role == Role::None || value.empty()) {
            continue;
        }
        if (namesWordsOfCommand(member.words)) {
            m_argumentLists.push_back(&member);
        } else if (namesVariables(member)) {
            addVariables(value);
        } else if (member.endsWith({u"shell"}) && value != false && !wordText(value).isEmpty()) {
            m_joinsInShell = true;
            if (value.is_string()) {
                useShell(value.get<QString>());
            }
        }
    }
    if (m_syntax.shell != ShellDialect::Posix && !std::exchange(m_assignments, {}).isEmpty()) {
        m_unclear = "the variables beside it may change what it runs";
    }
    if (m_argumentLists.size() > maxArgumentLists) {
        m_argumentLists.resize(maxArgumentLists);
        m_unclear = "it has several lists of arguments";
    }
}

void CommandSiblings::useShell(const QString& shell) {
    if (const std::optional<ShellDialect> dialect = dialectOfShell(shell)) {
        m_syntax.shell = *dialect;
    } else {
        m_unclear = m_syntax.isWindows() ? "it is run by a program other than cmd, PowerShell or bash"
                                         : "it is run by a program other than sh or bash";
    }
}

void CommandSiblings::addVariables(const Json& variables) {
    for (const auto& each : variables.items()) {
        const QString text = wordText(each.value());
        if (variables.is_object()) {
            m_assignments += quotedWord(toQString(each.key())) + '=' + quotedWord(text) + ' ';
        } else if (variables.is_array() && each.value().is_string()) {
            m_assignments +=
                quotedWord(text.section('=', 0, 0)) + '=' + quotedWord(text.section('=', 1)) + ' ';
        } else if (variables.is_array() || text.contains('=')) {
            m_unclear = "the variables beside it cannot be read";
        }
    }
}

bool CommandSiblings::continuesCommand(const Member& member) const {
    return std::ranges::find(m_argumentLists, &member) != m_argumentLists.end();
}

/// Unless a role says that the tool takes such a list, the server may ignore it and run the command alone.
QStringList CommandSiblings::linesOf(const Json& command) const {
    QStringList lines;
    for (const WordQuoting quoting :
         {WordQuoting::Quoted, m_joinsInShell ? WordQuoting::AsIs : WordQuoting::Quoted}) {
        const QString start = lineOfWords(command, quoting, m_syntax.shell);
        if (std::ranges::none_of(m_argumentLists,
                                 [](const Member* list) { return list->role == Role::Command; })) {
            lines << start;
        }
        for (const Member* list : m_argumentLists) {
            lines << start.trimmed() + ' ' + lineOfWords(*list->value, quoting, m_syntax.shell);
        }
    }
    lines.removeDuplicates();
    return lines;
}

Effects CommandSiblings::read(const Json& command) {
    const QString alone = lineOfWords(command, WordQuoting::Quoted, m_syntax.shell);
    const bool hasSiblings = !m_argumentLists.empty() || !m_assignments.isEmpty();
    if (hasSiblings && ++m_commandCount > maxCommandsWithSiblings) {
        m_unclear = "over 32 commands share their arguments or variables";
        m_argumentLists.clear();
        m_assignments.clear();
    }
    Effects effects;
    for (const QString& line : linesOf(command)) {
        std::ranges::move(normalised(readCommandLine(m_assignments + line, m_syntax)),
                          std::back_inserter(effects));
    }
    if (!m_unclear.isEmpty()) {
        addUnreadableCommand(effects, alone, m_unclear);
    }
    return effects;
}

} // namespace toolsluice::effects
