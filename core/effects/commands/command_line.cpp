#include "core/effects/commands/command_line.h"

#include "core/effects/commands/command.h"
#include "core/effects/commands/named_things.h"

#include <algorithm>
#include <utility>

namespace toolsluice::effects {

namespace {

namespace sh = detect::shell;

constexpr int maxWrapperDepth = 8;
constexpr qsizetype maxUnreadableShown = 200;

/// What a command inherits from those around it.
struct Surroundings {
    ShellBases bases{ShellBase()};
    std::shared_ptr<const Command> launcher;
    /// The here-document that is its input.
    std::shared_ptr<const CommandWord> document;
    int wrappers = 0;
    bool isPiped = false;
    bool readsDownload = false;
    bool isAltered = false;
    bool writesDevice = false;
    bool knowsFolders = true;

    Surroundings from(const ShellBases& others) const {
        Surroundings moved = *this;
        // No bases are left after `exit`. What follows is still reported.
        moved.bases = others.isEmpty() ? bases : others;
        return moved;
    }
};

/// Where the shell may be after a command.
struct Aftermath {
    ShellBases onSuccess;
    ShellBases onFailure;

    ShellBases either() const { return unitedBases(onSuccess, onFailure); }
};

Aftermath stayingIn(const ShellBases& bases) {
    return {bases, bases};
}

QString joinedWords(const CommandWords& words) {
    QStringList texts;
    for (const CommandWord& word : words) {
        texts << (word.isLiteral() ? quotedWord(word.text) : word.text);
    }
    return texts.join(' ');
}

/// The text that `eval` and `sh -c` read as a line.
std::optional<CommandWord> scriptOf(const Invocation& call) {
    std::optional<CommandWord> script;
    for (const Item& item : call.items) {
        if (item.kind == ValueKind::Script && item.hasValue) {
            script = script ? std::move(script) : CommandWord();
            script->text += (item.isOperand() ? ' ' : '\n') + item.value.text;
            script->computedAt = item.value.isLiteral() ? script->computedAt : 0;
            script->isDownloaded = script->isDownloaded || item.value.isDownloaded;
        }
    }
    return script;
}

/// Follows a line as the shell would run it, and notes each effect.
class LineWalker {
public:
    Aftermath walkText(QStringView text, const Surroundings& around) {
        m_list.spend(text.size());
        const sh::Script script = sh::parse(text);
        Aftermath after = walk(script.root, around);
        if (!script.unclear.isEmpty()) {
            addUnreadable(text.trimmed(), script.unclear);
        }
        return after;
    }

    Aftermath run(CommandWords words, const QString& text, Surroundings around) {
        const auto command = std::make_shared<Command>(Command{.words = std::move(words)});
        m_list.spend(text.size());
        if (!command->words.empty()) {
            const CommandWord& program = command->words.front();
            if (program.isComputed() || program.isGlob()) {
                addRunDownload(command, text, program.isDownloaded);
                addUnreadable(text, "its program is computed");
                return stayingIn(around.bases);
            }
            command->call = readInvocation(command->words);
        }
        command->launcher = around.launcher;
        command->isAltered = around.isAltered || m_isAltered;
        m_commands.push_back(command);
        m_list.add({.kind = EffectKind::Command, .text = text, .command = command});

        const ShellBases start = around.bases;
        around.bases = addNamedThings(*command, around);
        applyVariables(*command, text, around);
        if (!command->call.unclear.isEmpty()) {
            addUnreadable(text, command->call.unclear);
        }
        const std::optional<Aftermath> inner = runInner(command, text, around);
        return inner && command->call.is(Trait::SameShell) ? *inner
                                                           : afterBuiltin(*command, around.from(start));
    }

    void addUnreadable(QStringView text, const QString& reason) {
        // One is enough to ask, and the first says why.
        if (m_unreadable.empty()) {
            for (const EffectKind kind :
                 {EffectKind::Command, EffectKind::Write, EffectKind::Host, EffectKind::Branch}) {
                m_unreadable.push_back(
                    {.kind = kind, .text = text.left(maxUnreadableShown).toString(), .unclear = reason});
            }
        }
    }

    Effects finish(QStringView line) {
        if (m_list.isFull()) {
            addUnreadable(line, "it names too much");
        }
        std::ranges::move(m_unreadable, std::back_inserter(m_list.effects));
        return std::move(m_list.effects);
    }

private:
    Aftermath walk(const sh::Node& node, const Surroundings& outer) {
        if (m_list.isFull()) {
            return stayingIn(outer.bases);
        }
        if (node.kind == sh::Node::Kind::Simple) {
            return walkSimple(node, outer);
        }
        if (node.redirects.empty()) {
            return walkCompound(node, outer);
        }
        Surroundings around = outer;
        applyRedirects(node, around);
        const std::size_t first = m_commands.size();
        Aftermath after = walkCompound(node, around);
        if (first == m_commands.size() && around.isAltered) {
            run({}, ">", around);
        }
        // If a redirect fails, nothing inside runs.
        return {after.onSuccess, unitedBases(after.onFailure, outer.bases)};
    }

    Aftermath walkCompound(const sh::Node& node, const Surroundings& around) {
        switch (node.kind) {
        case sh::Node::Kind::Chain:
            return walkChain(node, around);
        case sh::Node::Kind::Pipeline:
            return walkPipeline(node, around);
        case sh::Node::Kind::Not: {
            const Aftermath after = walk(node.children.front(), around);
            return {after.onFailure, after.onSuccess};
        }
        case sh::Node::Kind::Subshell:
            walkApart(node.children.front(), around);
            return stayingIn(around.bases);
        case sh::Node::Kind::If:
            return walkIf(node, around);
        case sh::Node::Kind::Loop:
            return walkLoop(node, around);
        default:
            return walkList(node, around);
        }
    }

    /// In a shell of its own, whose `cd` moves nothing else.
    void walkApart(const sh::Node& node, const Surroundings& around) {
        const int moves = m_moves;
        walk(node, around);
        m_moves = moves;
    }

    Aftermath walkList(const sh::Node& node, const Surroundings& around) {
        Aftermath after = stayingIn(around.bases);
        for (const sh::Node& child : node.children) {
            after = walk(child, around.from(after.either()));
        }
        return after;
    }

    Aftermath walkChain(const sh::Node& node, const Surroundings& around) {
        Aftermath after{around.bases, {}};
        for (const sh::Node& child : node.children) {
            const Aftermath next =
                walk(child, around.from(child.followsOr ? after.onFailure : after.onSuccess));
            after = child.followsOr ? Aftermath{unitedBases(after.onSuccess, next.onSuccess), next.onFailure}
                                    : Aftermath{next.onSuccess, unitedBases(after.onFailure, next.onFailure)};
        }
        return after;
    }

    Aftermath walkPipeline(const sh::Node& node, Surroundings around) {
        const int downloads = m_downloads;
        for (std::size_t index = 0; index + 1 < node.children.size(); ++index) {
            walkApart(node.children[index], around);
            around.isPiped = true;
            around.document = nullptr;
            around.readsDownload = around.readsDownload || m_downloads != downloads;
        }
        // Some shells run the last command themselves.
        return stayingIn(unitedBases(around.bases, walk(node.children.back(), around).either()));
    }

    Aftermath walkIf(const sh::Node& node, const Surroundings& around) {
        ShellBases untaken = around.bases;
        ShellBases ends;
        for (std::size_t index = 0; index < node.children.size(); index += 2) {
            const Aftermath condition = walk(node.children[index], around.from(untaken));
            const bool isElse = index + 1 == node.children.size();
            untaken = isElse ? condition.either() : condition.onFailure;
            if (!isElse) {
                ends = unitedBases(ends,
                                   walk(node.children[index + 1], around.from(condition.onSuccess)).either());
            }
        }
        return stayingIn(unitedBases(ends, untaken));
    }

    /// The body is read once. What it changes also holds for its own start, the next time round.
    Aftermath walkLoop(const sh::Node& node, const Surroundings& around) {
        expand(node.words, around);
        if (!node.text.isEmpty() && assign({.text = node.text}, false, node.text, m_knowsFolders)) {
            m_isAltered = true;
        }
        const std::size_t firstEffect = m_list.effects.size();
        const std::size_t firstCommand = m_commands.size();
        const int moves = m_moves;
        const bool knewFolders = m_knowsFolders;
        walkList(node, around);
        for (std::size_t index = firstCommand; m_isAltered && index < m_commands.size(); ++index) {
            m_commands[index]->isAltered = true;
        }
        if (moves == m_moves && knewFolders == m_knowsFolders) {
            return stayingIn(around.bases);
        }
        for (Effect& effect : std::span(m_list.effects).subspan(firstEffect)) {
            if (effect.isFile() && !effect.isUnclear()) {
                effect.unclear = "a loop changes the folder";
            }
        }
        return stayingIn(unitedBases(around.bases, {{.isKnown = false}}));
    }

    void expandInto(CommandWords& arguments, const sh::Word& word, const Surroundings& around, bool isWhole) {
        const int downloads = m_downloads;
        for (const sh::Node& substitution : word.substitutions) {
            walkApart(substitution, around);
        }
        const std::size_t first = arguments.size();
        expandWord(word, {m_knowsFolders && around.knowsFolders, isWhole}, arguments);
        for (CommandWord& argument : std::span(arguments).subspan(first)) {
            argument.isDownloaded = m_downloads != downloads;
            m_list.spend(argument.text.size() + 1);
        }
    }

    CommandWords expand(const std::vector<sh::Word>& words, const Surroundings& around) {
        CommandWords arguments;
        arguments.reserve(words.size());
        for (const sh::Word& word : words) {
            const bool isDeclared = !arguments.empty() && word.assignedNameLength() > 0 &&
                                    isListed(u"@declarations", arguments.front().text);
            if (!m_list.isFull()) {
                expandInto(arguments, word, around, isDeclared);
            }
        }
        return arguments;
    }

    void applyRedirect(sh::Redirect::Kind kind, CommandWord target, Surroundings& around) {
        using enum sh::Redirect::Kind;
        const bool isDescriptor =
            target.text == u"-" || (target.text.size() == 1 && target.text[0].isDigit());
        if (kind == Duplicate && isDescriptor) {
            return;
        }
        if (kind == Text || kind == Input) {
            around.readsDownload = around.readsDownload || target.isDownloaded;
        }
        if (kind == Text) {
            around.document = std::make_shared<CommandWord>(std::move(target));
            return;
        }
        if (target.text == u"-") {
            target.text = "./-";
        }
        around.isAltered = around.isAltered || (kind == Input ? NamedThings::isConnection(target)
                                                              : !NamedThings::isNoFile(target));
        NamedThings things(m_list, around.bases);
        things.add(
            {.hasValue = true, .value = target, .kind = kind == Input ? ValueKind::Read : ValueKind::Write});
        around.writesDevice = around.writesDevice || things.writesDevice;
    }

    void applyRedirects(const sh::Node& node, Surroundings& around) {
        for (const sh::Redirect& redirect : node.redirects) {
            CommandWords targets;
            expandInto(targets, *redirect.target, around, redirect.kind == sh::Redirect::Kind::Text);
            for (CommandWord& target : targets) {
                applyRedirect(redirect.kind, std::move(target), around);
            }
        }
    }

    /// Whether assigning `NAME` or `NAME=value` may change what runs.
    bool assign(const CommandWord& word, bool isExported, const QString& text, bool& knowsFolders) {
        const qsizetype equals = word.text.indexOf('=');
        QString name = word.text.left(equals);
        name.chop(equals > 0 && name.endsWith('+') ? 1 : 0);
        const bool isNumber = equals > 0 && word.text.size() == equals + 2 && word.text.back().isDigit();
        if (!sh::isName(name) || word.maySplit || (isListed(u"@code-variables", name) && !isNumber)) {
            addUnreadable(text, "it assigns a variable that can make the shell run something else");
            return true;
        }
        knowsFolders = knowsFolders && !isListed(u"@folder-variables", name);
        if (isListed(u"@harmless-variables", name) || isListed(u"@harmless-variables", word.text)) {
            return false;
        }
        return isExported || isListed(u"@inherited-variables", name);
    }

    Aftermath walkSimple(const sh::Node& node, const Surroundings& outer) {
        CommandWords words = expand(node.words, outer);
        CommandWords assignments;
        for (const sh::Word& word : node.assignments) {
            expandInto(assignments, word, outer, true);
            keepAssignment(assignments.back(), node);
        }
        Surroundings around = outer;
        applyRedirects(node, around);
        for (const CommandWord& assignment : assignments) {
            if (!words.empty() && assign(assignment, true, node.text, around.knowsFolders)) {
                around.isAltered = true;
            }
        }
        if (words.empty() && !around.isAltered && !(m_isAltered && !assignments.empty())) {
            return stayingIn(outer.bases);
        }
        Aftermath after = run(std::move(words), node.text, around);
        if (!node.redirects.empty()) {
            after.onFailure = unitedBases(after.onFailure, outer.bases);
        }
        return after;
    }

    /// An assignment stays in force if no command follows it, and in a POSIX shell before some builtins.
    void keepAssignment(const CommandWord& assignment, const sh::Node& node) {
        const bool stays = node.words.empty() || isListed(u"@special-builtins", node.words[0].parts[0].text);
        if (stays && assign(assignment, false, node.text, m_knowsFolders)) {
            m_isAltered = true;
        }
    }

    /// Returns the bases of the commands that it starts.
    ShellBases addNamedThings(Command& command, const Surroundings& around) {
        NamedThings things(m_list, around.bases);
        if (!command.words.empty() && command.words[0].text.contains('/')) {
            things.add(
                {.hasValue = true, .value = command.words[0], .kind = ValueKind::Read, .isPossible = true});
        }
        const Invocation& call = command.call;
        things.addAll(call);
        m_downloads += call.is(Trait::Downloads) ? 1 : 0;
        const bool runsPipe =
            call.runsInput && (around.readsDownload || (around.isPiped && call.is(Trait::Shell)));
        const bool isRaw = call.form != nullptr && isListed(u"@device-writers", call.program);
        if (call.isDangerous || runsPipe || around.writesDevice || (isRaw && things.writesDevice)) {
            command.isDangerous = Match::Yes;
        } else if (things.mayWriteDevice && call.program == u"dd") {
            command.isDangerous = Match::Maybe;
        }
        return call.runsElsewhere ? ShellBases{{.isKnown = false}} : things.bases();
    }

    /// What `export` assigns holds for the rest of the line, and what `env` assigns for its own command.
    void applyVariables(Command& command, const QString& text, Surroundings& around) {
        Invocation& call = command.call;
        const bool isLocal = !call.commands.empty();
        bool alters = call.is(Trait::Alters) && !call.isReadOnly;
        for (const auto* items : {&call.items, &call.implied}) {
            for (const Item& item : *items) {
                const bool isExport = item.kind == ValueKind::Export;
                if (item.hasValue && (isExport || item.kind == ValueKind::Variable)) {
                    alters =
                        assign(item.value, isExport, text, isLocal ? around.knowsFolders : m_knowsFolders) ||
                        alters;
                }
            }
        }
        (isLocal ? around.isAltered : m_isAltered) |= alters;
        call.isReadOnly = call.isReadOnly && !alters;
    }

    void addRunDownload(const std::shared_ptr<Command>& command, const QString& text, bool isDownloaded) {
        if (isDownloaded) {
            command->isDangerous = Match::Yes;
            command->isAltered = true;
            m_list.add({.kind = EffectKind::Command, .text = text, .command = command});
        }
    }

    /// The commands and the script that a command starts, if any.
    std::optional<Aftermath> runInner(const std::shared_ptr<Command>& command, const QString& text,
                                      Surroundings around) {
        const Invocation& call = command->call;
        std::optional<CommandWord> script = scriptOf(call);
        const bool isShellOnInput = call.runsInput && call.is(Trait::Shell);
        command->isWrapper = call.is(Trait::Wrapper) && (script || !call.commands.empty());
        if (isShellOnInput && (around.isPiped || around.readsDownload)) {
            addUnreadable(text, "it runs what is piped into it");
        }
        if (isShellOnInput && around.document) {
            script = *std::exchange(around.document, nullptr);
        }
        if (!script && call.commands.empty()) {
            return std::nullopt;
        }
        if (++around.wrappers > maxWrapperDepth) {
            addUnreadable(text, QString("it is inside more than %1 wrappers").arg(maxWrapperDepth));
            return std::nullopt;
        }
        if (!call.is(Trait::Wrapper) && !around.launcher) {
            around.launcher = command;
        }
        // Another user has another home.
        around.knowsFolders = around.knowsFolders && call.is(Trait::Wrapper);
        const int moves = m_moves;
        Aftermath after = script ? runScript(*command, *script, text, around) : stayingIn(around.bases);
        for (const CommandWords& words : call.commands) {
            if (sh::isReservedWord(words.front().text)) {
                addUnreadable(text, QString("\"%1\" is not read here").arg(words.front().text));
            }
            if (!m_list.isFull()) {
                after = run(words, joinedWords(words), around);
            }
        }
        m_moves = call.is(Trait::SameShell) ? m_moves : moves;
        // `time` and `command` may be programs of their own, which move nothing.
        return script ? after : stayingIn(unitedBases(around.bases, after.either()));
    }

    Aftermath runScript(Command& command, const CommandWord& script, const QString& text,
                        const Surroundings& around) {
        if (script.isComputed()) {
            addUnreadable(text, "the line that it runs is computed");
        }
        if (script.isDownloaded) {
            command.isDangerous = Match::Yes;
        }
        const std::size_t first = m_commands.size();
        Aftermath after = walkText(script.text, around);
        command.isWrapper = command.isWrapper && first != m_commands.size();
        return after;
    }

    Aftermath afterBuiltin(const Command& command, const Surroundings& around) {
        const ShellBases& bases = around.bases;
        const Invocation& call = command.call;
        if (call.form == nullptr || command.words[0].text != call.form->name) {
            return stayingIn(bases);
        }
        if (call.is(Trait::Exits) && command.words.size() <= 2 && !call.hasSplitWord &&
            !call.has(u"--help")) {
            return {};
        }
        if (!call.is(Trait::Moves)) {
            return stayingIn(bases);
        }
        ++m_moves;
        const auto operands = std::ranges::count_if(call.items, &Item::isOperand);
        const bool knowsFolders = m_knowsFolders && around.knowsFolders;
        CommandWord folder{.text = "$OLDPWD", .computedAt = 0};
        if (operands == 0 && call.program == u"cd") {
            folder = {
                .text = "$HOME", .computedAt = knowsFolders ? -1 : 0, .anchor = CommandWord::Anchor::Home};
        } else if (operands == 1 && call.items.back().value.text != u"-") {
            folder = call.items.back().value;
        }
        if (call.program == u"cd" && (operands != 1 || folder.text == u"$OLDPWD")) {
            NamedThings(m_list, bases).add({.hasValue = true, .value = folder, .kind = ValueKind::Read});
        }
        const bool isPlain =
            knowsFolders && !call.hasUnknownFlag && !folder.text.isEmpty() && !folder.text.startsWith('+');
        return {isPlain ? movedBases(bases, folder, bases) : ShellBases{{.isKnown = false}}, bases};
    }

    EffectList m_list;
    Effects m_unreadable;
    std::vector<std::shared_ptr<Command>> m_commands;
    /// These two never go back, not even after a subshell.
    bool m_isAltered = false;
    bool m_knowsFolders = true;
    /// How many `cd` and how many downloads have been seen.
    int m_moves = 0;
    int m_downloads = 0;
};

} // namespace

Effects readCommandLine(QStringView line) {
    LineWalker walker;
    walker.walkText(line, {});
    return walker.finish(line);
}

Effects readCommandWords(const QStringList& words) {
    CommandWords arguments;
    qsizetype length = 0;
    for (const QString& word : words) {
        length += word.size() + 1;
        if (length > sh::maxLength || word.contains(QChar(0))) {
            return readCommandLine(words.join(' '));
        }
        arguments.push_back({.text = word});
    }
    LineWalker walker;
    const QString text = joinedWords(arguments);
    if (!arguments.empty()) {
        walker.run(std::move(arguments), text, {});
    }
    return walker.finish(text);
}

QString quotedWord(const QString& word) {
    const auto isPlain = [](QChar c) {
        return c.unicode() < 128 && (c.isLetterOrNumber() || QStringView(u"_-./:,+@%=").contains(c));
    };
    const bool assigns = word.contains('=') && !word.startsWith('-');
    if (!word.isEmpty() && std::ranges::all_of(word, isPlain) && !assigns && !sh::isReservedWord(word)) {
        return word;
    }
    return '\'' + QString(word).replace('\'', "'\\''") + '\'';
}

} // namespace toolsluice::effects
