#include "core/effects/commands/command_line.h"
#include "core/effects/commands/line_state.h"

#include <algorithm>
#include <utility>

namespace toolsluice::effects {

namespace {

constexpr int maxWrapperDepth = 8;
constexpr qsizetype maxUnreadableShown = 200;

/// The text that `eval` and `sh -c` read as a line.
std::optional<CommandWord> scriptOf(const Invocation& call) {
    std::optional<CommandWord> script;
    for (const Item& item : call.items) {
        if (item.kind == ValueKind::Script && item.hasValue) {
            if (!script) {
                script.emplace();
            }
            script->text += (item.isOperand() ? ' ' : '\n') + item.value.text;
            script->computedAt = item.value.isLiteral() ? script->computedAt : 0;
            script->isDownloaded = script->isDownloaded || item.value.isDownloaded;
        }
    }
    return script;
}

/// A program that takes a patch reads its input if it has no operand.
void implyPatchOnInput(Invocation& call, const Surroundings& around) {
    if (call.form == nullptr || call.isReadOnly || call.form->operands.empty() ||
        call.form->operands[0].kind != ValueKind::Patch || (!call.items.empty() && !around.document)) {
        return;
    }
    call.imply(ValueKind::Patch, around.document ? *around.document : CommandWord());
    // Codex applies a here-document itself, and joins no lines as a shell would.
    if (around.document && around.source.contains(u"\\\n")) {
        call.imply(ValueKind::Patch, {.text = around.source.toString()});
    }
}

/// Returns the bases of the commands that it starts.
ShellBases addNamedThings(LineState& line, Command& command, const Surroundings& around) {
    NamedThings things(line.list, around.bases);
    if (!command.words.empty() && command.call.hasPath) {
        things.add(
            {.hasValue = true, .value = command.words[0], .kind = ValueKind::Read, .isPossible = true});
    }
    const Invocation& call = command.call;
    things.addAll(call);
    line.downloads += call.is(Trait::Downloads) ? 1 : 0;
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
void applyVariables(LineState& line, Command& command, const QString& text, Surroundings& around) {
    Invocation& call = command.call;
    const bool isLocal = !call.commands.empty();
    bool alters = call.is(Trait::Alters) && !call.isReadOnly;
    for (const auto* items : {&call.items, &call.implied}) {
        for (const Item& item : *items) {
            const bool isExport = item.kind == ValueKind::Export;
            if (item.hasValue && (isExport || item.kind == ValueKind::Variable)) {
                alters = assignVariable(line, item.value, isExport, text,
                                        isLocal ? around.knowsFolders : line.knowsFolders) ||
                         alters;
            }
        }
    }
    if (call.program == u"source" || call.program == u".") {
        line.variables.forgetAll();
    } else if (isListed(u"@variable-changers", call.program)) {
        line.variables.distrust();
    }
    (isLocal ? around.isAltered : line.isAltered) |= alters;
    call.isReadOnly = call.isReadOnly && !alters;
}

void addRunDownload(LineState& line, const std::shared_ptr<Command>& command, const QString& text,
                    bool isDownloaded) {
    if (isDownloaded) {
        command->isDangerous = Match::Yes;
        command->isAltered = true;
        line.list.add({.kind = EffectKind::Command, .text = text, .command = command});
    }
}

Aftermath runScript(LineState& line, Command& command, const CommandWord& script, const QString& text,
                    const Surroundings& around) {
    if (script.isComputed()) {
        addUnreadable(line, text, "the line that it runs is computed");
    }
    if (script.isDownloaded) {
        command.isDangerous = Match::Yes;
    }
    const std::size_t first = line.commands.size();
    Surroundings inside = around;
    inside.shell = dialectOfShell(command.call.program).value_or(ShellDialect::Posix);
    Aftermath after = walkText(line, script.text, inside);
    command.isWrapper = command.isWrapper && first != line.commands.size();
    return after;
}

void doubtInputOfShell(LineState& line, const Invocation& shell, const QString& text,
                       const Surroundings& around) {
    if (around.isPiped || around.readsDownload) {
        addUnreadable(line, text, "it runs what is piped into it");
    } else if (!around.document && !shell.isReadOnly) {
        // Some clients let the agent type into it, past their hook.
        addUnreadable(line, text, "it starts a shell that takes its commands from elsewhere");
    }
}

/// The commands and the script that a command starts, if any.
std::optional<Aftermath> runInner(LineState& line, const std::shared_ptr<Command>& command,
                                  const QString& text, Surroundings around) {
    const Invocation& call = command->call;
    std::optional<CommandWord> script = scriptOf(call);
    const bool isShellOnInput = call.runsInput && call.is(Trait::Shell);
    command->isWrapper = call.is(Trait::Wrapper) && (script || !call.commands.empty());
    if (isShellOnInput) {
        doubtInputOfShell(line, call, text, around);
    }
    if (isShellOnInput && around.document) {
        script = *std::exchange(around.document, nullptr);
    }
    if (!script && call.commands.empty()) {
        return std::nullopt;
    }
    if (++around.wrappers > maxWrapperDepth) {
        addUnreadable(line, text, QString("it is inside more than %1 wrappers").arg(maxWrapperDepth));
        return std::nullopt;
    }
    if (!call.is(Trait::Wrapper) && !around.launcher) {
        around.launcher = command;
    }
    // Another user has another home.
    around.knowsFolders = around.knowsFolders && call.is(Trait::Wrapper);
    const int moves = line.moves;
    Aftermath after = script ? runScript(line, *command, *script, text, around) : stayingIn(around.bases);
    for (const CommandWords& words : call.commands) {
        if (detect::shell::isReservedWord(words.front().text)) {
            addUnreadable(line, text, QString("\"%1\" is not read here").arg(words.front().text));
        }
        if (words.front().text.startsWith('-')) {
            addUnreadable(line, text, "a flag that is not known may change what it runs");
        }
        if (!line.list.isFull()) {
            after = runCommand(line, words, joinedWords(words), around);
        }
    }
    line.moves = call.is(Trait::SameShell) ? line.moves : moves;
    // `time` and `command` may be programs of their own, which move nothing.
    return script ? after : stayingIn(unitedBases(around.bases, after.either()));
}

Aftermath afterBuiltin(LineState& line, const Command& command, const Surroundings& around) {
    const ShellBases& bases = around.bases;
    const Invocation& call = command.call;
    if (call.form == nullptr || command.words[0].text != call.form->name) {
        return stayingIn(bases);
    }
    if (call.is(Trait::Exits) && command.words.size() <= 2 && !call.hasSplitWord && !call.has(u"--help")) {
        return {};
    }
    if (!call.is(Trait::Moves)) {
        return stayingIn(bases);
    }
    ++line.moves;
    const auto operands = std::ranges::count_if(call.items, &Item::isOperand);
    const bool knowsFolders = line.knowsFolders && around.knowsFolders;
    CommandWord folder{.text = "$OLDPWD", .computedAt = 0};
    if (operands == 0 && call.program == u"cd") {
        folder = {.text = "$HOME", .computedAt = knowsFolders ? -1 : 0, .anchor = CommandWord::Anchor::Home};
    } else if (operands == 1 && call.items.back().value.text != u"-") {
        folder = call.items.back().value;
    }
    if (call.program == u"cd" && (operands != 1 || folder.text == u"$OLDPWD")) {
        NamedThings(line.list, bases).add({.hasValue = true, .value = folder, .kind = ValueKind::Read});
    }
    const bool isPlain =
        knowsFolders && !call.hasUnknownFlag && !folder.text.isEmpty() && !folder.text.startsWith('+');
    return {isPlain ? movedBases(bases, folder, bases, line.list.syntax) : ShellBases{{.isKnown = false}},
            bases};
}

} // namespace

QString joinedWords(const CommandWords& words) {
    QStringList texts;
    for (const CommandWord& word : words) {
        texts << (word.isLiteral() ? quotedWord(word.text) : word.text);
    }
    return texts.join(' ');
}

void addUnreadable(LineState& line, QStringView text, const QString& reason) {
    // One is enough to ask, and the first says why.
    if (line.unreadable.empty()) {
        for (const EffectKind kind :
             {EffectKind::Command, EffectKind::Write, EffectKind::Host, EffectKind::Branch}) {
            line.unreadable.push_back(
                {.kind = kind, .text = text.left(maxUnreadableShown).toString(), .unclear = reason});
        }
    }
}

bool assignVariable(LineState& line, const CommandWord& word, bool isExported, const QString& text,
                    bool& knowsFolders) {
    const qsizetype equals = word.text.indexOf('=');
    QString name = word.text.left(equals);
    name.chop(equals > 0 && name.endsWith('+') ? 1 : 0);
    const bool isNumber = equals > 0 && word.text.size() == equals + 2 && word.text.back().isDigit();
    // `ENV=test` can only name a script, as `sh test` does.
    const bool isStage = name == u"ENV" && equals == 3 && detect::shell::isName(word.text.mid(equals + 1));
    line.variables.forget(name);
    if (isStage) {
        return true;
    }
    if (!detect::shell::isName(name) || word.maySplit || (isListed(u"@code-variables", name) && !isNumber)) {
        addUnreadable(line, text, "it assigns a variable that can make the shell run something else");
        return true;
    }
    knowsFolders = knowsFolders && !isListed(u"@folder-variables", name);
    if (isListed(u"@harmless-variables", name) || isListed(u"@harmless-variables", word.text)) {
        return false;
    }
    return isExported || isListed(u"@inherited-variables", name);
}

Aftermath runCommand(LineState& line, CommandWords words, const QString& text, Surroundings around) {
    const auto command = std::make_shared<Command>(Command{.words = std::move(words)});
    line.list.spend(text.size());
    if (!command->words.empty()) {
        const CommandWord& program = command->words.front();
        if (program.isComputed() || program.isGlob()) {
            addRunDownload(line, command, text, program.isDownloaded);
            addUnreadable(line, text, "its program is computed");
            return stayingIn(around.bases);
        }
        command->call = readInvocation(command->words, {line.list.syntax.system, around.shell});
        implyPatchOnInput(command->call, around);
    }
    command->launcher = around.launcher;
    command->readsDocument = around.document != nullptr;
    command->isAltered = around.isAltered || line.isAltered;
    const std::shared_ptr<const KnownOutput> input = std::exchange(around.input, nullptr);
    fillInListedPaths(*command, input.get());
    line.commands.push_back(command);
    line.list.add({.kind = EffectKind::Command, .text = text, .command = command});

    const ShellBases start = around.bases;
    around.bases = addNamedThings(line, *command, around);
    applyVariables(line, *command, text, around);
    if (!command->call.unclear.isEmpty()) {
        addUnreadable(line, text, command->call.unclear);
    }
    const std::optional<Aftermath> inner = runInner(line, command, text, around);
    Aftermath after = inner && command->call.is(Trait::SameShell)
                          ? *inner
                          : afterBuiltin(line, *command, around.from(start));
    after.output = outputOf(*command, input);
    // The disk is read before the line runs, and a new name could be split into other paths.
    if (after.output && after.output->kind == KnownOutput::Kind::Listing &&
        std::ranges::count(line.list.effects, EffectKind::Write, &Effect::kind) > 0) {
        after.output = nullptr;
    }
    return after;
}

} // namespace toolsluice::effects
