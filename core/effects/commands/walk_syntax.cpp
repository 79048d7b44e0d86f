#include "core/effects/commands/line_state.h"
#include "core/effects/commands/windows_line.h"

#include <QScopeGuard>

#include <algorithm>

namespace toolsluice::effects {

namespace {

using detect::shell::Node;
using detect::shell::Part;

Aftermath walkNode(LineState& line, const Node& node, const Surroundings& outer);

constexpr std::size_t maxLoopValues = 32;

/// In a shell of its own, whose `cd` and assignments change nothing else. Returns what it prints.
std::shared_ptr<const KnownOutput> walkApart(LineState& line, const Node& node, const Surroundings& around) {
    const int moves = line.moves;
    const Variables::Mark mark = line.variables.mark();
    Aftermath after = walkNode(line, node, around);
    line.moves = moves;
    line.variables.forgetSince(mark);
    return std::move(after.output);
}

bool isSubstitution(const Part& part) {
    return part.kind == Part::Kind::Computed &&
           (part.text.startsWith('`') || (part.text.startsWith(u"$(") && !part.text.startsWith(u"$((")));
}

/// The word with the values that are known in place of its expansions. `output` is of its only substitution.
detect::shell::Word withKnownValues(LineState& line, const detect::shell::Word& word,
                                    const KnownOutput* output, const Surroundings& around, bool isWhole) {
    constexpr std::size_t maxParts = 64;
    detect::shell::Word known{.parts = word.parts};
    for (std::size_t index = known.parts.size() > maxParts ? 0 : known.parts.size(); index-- > 0;) {
        const Part& part = known.parts[index];
        const CommandWord* value = nullptr;
        if (part.kind == Part::Kind::Variable) {
            value = line.variables.use(part.name, around.scope, around.bases);
        } else if (output != nullptr && output->kind == KnownOutput::Kind::Path && isSubstitution(part)) {
            value = &output->words.front();
        }
        if (value != nullptr) {
            fillIn(known.parts, index, *value, isWhole);
        }
    }
    return known;
}

/// For a word that starts with its substitution. Returns false if `output` tells nothing of it.
bool expandOutput(const std::vector<Part>& parts, const KnownOutput& output, CommandWords& arguments) {
    using enum KnownOutput::Kind;
    const bool isQuoted = parts[0].isQuoted;
    if (parts.size() == 1 && output.kind == (isQuoted ? Checkout : Listing)) {
        arguments.insert(arguments.end(), output.words.begin(), output.words.end());
        return true;
    }
    const bool isRange =
        parts.size() == 2 && parts[1].kind == Part::Kind::Text &&
        (parts[1].text == u"..HEAD" || parts[1].text == u"...HEAD" || parts[1].text == u"..");
    if (output.kind == Commits && (parts.size() == 1 || isRange)) {
        arguments.push_back({.text = parts[0].text + (isRange ? parts[1].text : QString()),
                             .computedAt = 0,
                             .mayRepeat = !isQuoted,
                             .isNeverFlag = true});
        return true;
    }
    return false;
}

void expandInto(LineState& line, CommandWords& arguments, const detect::shell::Word& word,
                const Surroundings& around, bool isWhole) {
    const int downloads = line.downloads;
    std::shared_ptr<const KnownOutput> output;
    for (const Node& substitution : word.substitutions) {
        output = walkApart(line, substitution, around);
    }
    const std::size_t first = arguments.size();
    // That also says that the line has not assigned IFS.
    const bool knowsFolders = line.knowsFolders && around.knowsFolders;
    output = knowsFolders && word.substitutions.size() == 1 ? output : nullptr;
    if (!knowsFolders || (!output && line.variables.mark() == around.scope)) {
        expandWord(word, {knowsFolders, isWhole}, arguments);
    } else if (!output || isWhole || !isSubstitution(word.parts.front()) ||
               !expandOutput(word.parts, *output, arguments)) {
        expandWord(withKnownValues(line, word, output.get(), around, isWhole), {true, isWhole}, arguments);
    }
    for (CommandWord& argument : std::span(arguments).subspan(first)) {
        argument.isDownloaded = line.downloads != downloads;
        line.list.spend(argument.text.size() + 1);
    }
}

CommandWords expandWords(LineState& line, const std::vector<detect::shell::Word>& words,
                         const Surroundings& around) {
    CommandWords arguments;
    arguments.reserve(words.size());
    for (const detect::shell::Word& word : words) {
        const bool isDeclared = !arguments.empty() && word.assignedNameLength() > 0 &&
                                isListed(u"@declarations", arguments.front().text);
        if (!line.list.isFull()) {
            expandInto(line, arguments, word, around, isDeclared);
        }
    }
    return arguments;
}

void applyRedirect(LineState& line, detect::shell::Redirect::Kind kind, CommandWord target,
                   Surroundings& around) {
    using enum detect::shell::Redirect::Kind;
    const bool isDescriptor = target.text == u"-" || (target.text.size() == 1 && target.text[0].isDigit());
    if (kind == Duplicate && isDescriptor) {
        return;
    }
    if (kind == Text || kind == Input) {
        around.readsDownload = around.readsDownload || target.isDownloaded;
    }
    if (kind == Text) {
        // Which of two is read depends on their descriptors.
        if (around.document) {
            target.computeFrom(0);
        }
        around.document = std::make_shared<CommandWord>(std::move(target));
        return;
    }
    if (target.text == u"-") {
        target.text = "./-";
    }
    around.isAltered = around.isAltered ||
                       (kind == Input ? NamedThings::isConnection(target) : !NamedThings::isNoFile(target));
    NamedThings things(line.list, around.bases);
    things.add(
        {.hasValue = true, .value = target, .kind = kind == Input ? ValueKind::Read : ValueKind::Write});
    around.writesDevice = around.writesDevice || things.writesDevice;
}

void applyRedirects(LineState& line, const Node& node, Surroundings& around) {
    for (const detect::shell::Redirect& redirect : node.redirects) {
        CommandWords targets;
        expandInto(line, targets, *redirect.target, around,
                   redirect.kind == detect::shell::Redirect::Kind::Text);
        for (CommandWord& target : targets) {
            applyRedirect(line, redirect.kind, std::move(target), around);
        }
    }
}

/// An assignment stays in force if no command follows it, and in a POSIX shell before some builtins.
void keepAssignment(LineState& line, const CommandWord& assignment, const Node& node,
                    const ShellBases& bases) {
    const bool stays = node.words.empty() || isListed(u"@special-builtins", node.words[0].parts[0].text);
    if (stays && assignVariable(line, assignment, false, node.text, line.knowsFolders)) {
        line.isAltered = true;
    }
    const qsizetype equals = assignment.text.indexOf('=');
    if (node.words.empty() && node.redirects.empty() && detect::shell::isName(assignment.text.left(equals))) {
        line.variables.assign(assignment.text.left(equals), assignment.after(equals + 1), bases);
    }
}

/// Whether the command has the input and the output of its place in the line to itself.
bool keepsItsStreams(const Node& node) {
    const auto runsNothing = [](const detect::shell::Word& word) { return word.substitutions.empty(); };
    return node.kind == Node::Kind::Simple && node.assignments.empty() &&
           std::ranges::all_of(node.words, runsNothing) &&
           (node.redirects.empty() || (node.redirects.size() == 1 && node.text.endsWith(u" 2>/dev/null")));
}

Aftermath walkSimple(LineState& line, const Node& node, const Surroundings& outer) {
    CommandWords words = expandWords(line, node.words, outer);
    CommandWords assignments;
    for (const detect::shell::Word& word : node.assignments) {
        expandInto(line, assignments, word, outer, true);
        keepAssignment(line, assignments.back(), node, outer.bases);
    }
    Surroundings around = outer;
    applyRedirects(line, node, around);
    for (const CommandWord& assignment : assignments) {
        if (!words.empty() && assignVariable(line, assignment, true, node.text, around.knowsFolders)) {
            around.isAltered = true;
        }
    }
    if (words.empty() && !around.isAltered && !(line.isAltered && !assignments.empty())) {
        return stayingIn(outer.bases);
    }
    Aftermath after = runCommand(line, std::move(words), node.text, around);
    if (!node.redirects.empty()) {
        after.onFailure = unitedBases(after.onFailure, outer.bases);
    }
    after.output = keepsItsStreams(node) ? after.output : nullptr;
    return after;
}

Aftermath walkList(LineState& line, const Node& node, const Surroundings& around) {
    Aftermath after = stayingIn(around.bases);
    for (const Node& child : node.children) {
        after = walkNode(line, child, around.from(after.either()));
    }
    after.output = node.children.size() == 1 ? after.output : nullptr;
    return after;
}

Aftermath walkChain(LineState& line, const Node& node, const Surroundings& around) {
    Aftermath after{around.bases, {}};
    const Variables::Mark start = line.variables.mark();
    for (const Node& child : node.children) {
        // Either side of `||` may have been skipped.
        line.variables.forgetSince(child.followsOr ? start : line.variables.mark());
        const Aftermath next =
            walkNode(line, child, around.from(child.followsOr ? after.onFailure : after.onSuccess));
        line.variables.forgetSince(child.followsOr ? start : line.variables.mark());
        after = child.followsOr ? Aftermath{unitedBases(after.onSuccess, next.onSuccess), next.onFailure}
                                : Aftermath{next.onSuccess, unitedBases(after.onFailure, next.onFailure)};
    }
    return after;
}

Aftermath walkPipeline(LineState& line, const Node& node, Surroundings around) {
    const int downloads = line.downloads;
    for (std::size_t index = 0; index + 1 < node.children.size(); ++index) {
        const std::shared_ptr<const KnownOutput> output = walkApart(line, node.children[index], around);
        around.input = keepsItsStreams(node.children[index + 1]) ? output : nullptr;
        around.isPiped = true;
        around.document = nullptr;
        around.readsDownload = around.readsDownload || line.downloads != downloads;
    }
    // Some shells run the last command themselves.
    const Aftermath last = walkNode(line, node.children.back(), around);
    const ShellBases bases = unitedBases(around.bases, last.either());
    return {bases, bases, last.output};
}

Aftermath walkIf(LineState& line, const Node& node, const Surroundings& around) {
    ShellBases untaken = around.bases;
    ShellBases ends;
    for (std::size_t index = 0; index < node.children.size(); index += 2) {
        const Aftermath condition = walkNode(line, node.children[index], around.from(untaken));
        const bool isElse = index + 1 == node.children.size();
        untaken = isElse ? condition.either() : condition.onFailure;
        if (!isElse) {
            ends = unitedBases(
                ends, walkNode(line, node.children[index + 1], around.from(condition.onSuccess)).either());
        }
    }
    return stayingIn(unitedBases(ends, untaken));
}

/// Once for each value of a `for` loop, if all are known, and else once.
void walkRounds(LineState& line, const Node& node, const CommandWords& values, const Surroundings& around) {
    const bool mayBeUsed =
        around.source.contains('$' + node.text) || around.source.contains("${" + node.text);
    const bool areKnown = !node.text.isEmpty() && mayBeUsed && !values.empty() &&
                          values.size() <= maxLoopValues &&
                          std::ranges::all_of(values, [&](const CommandWord& value) {
                              return line.variables.canHold(node.text, value);
                          });
    line.variables.enterLoop();
    for (std::size_t round = 0; round < (areKnown ? values.size() : 1) && !line.list.isFull(); ++round) {
        if (areKnown) {
            line.list.spend(around.source.size());
            line.variables.assign(node.text, values[round], around.bases);
        }
        walkList(line, node, around);
    }
    line.variables.leaveLoop();
}

/// What the body changes also holds for its own start, the next time round.
Aftermath walkLoop(LineState& line, const Node& node, const Surroundings& around) {
    const CommandWords values = expandWords(line, node.words, around);
    if (!node.text.isEmpty() &&
        assignVariable(line, {.text = node.text}, false, node.text, line.knowsFolders)) {
        line.isAltered = true;
    }
    const std::size_t firstEffect = line.list.effects.size();
    const std::size_t firstCommand = line.commands.size();
    const int moves = line.moves;
    const bool knewFolders = line.knowsFolders;
    const bool wasAltered = line.isAltered;
    walkRounds(line, node, values, around);
    if (knewFolders != line.knowsFolders || wasAltered != line.isAltered) {
        line.variables.distrust();
    }
    for (std::size_t index = firstCommand; line.isAltered && index < line.commands.size(); ++index) {
        line.commands[index]->isAltered = true;
    }
    if (moves == line.moves && knewFolders == line.knowsFolders) {
        return stayingIn(around.bases);
    }
    for (Effect& effect : std::span(line.list.effects).subspan(firstEffect)) {
        if (effect.isFile() && !effect.isUnclear()) {
            effect.unclear = "a loop changes the folder";
        }
    }
    return stayingIn(unitedBases(around.bases, {{.isKnown = false}}));
}

Aftermath walkCompound(LineState& line, const Node& node, const Surroundings& around) {
    switch (node.kind) {
    case Node::Kind::Chain:
        return walkChain(line, node, around);
    case Node::Kind::Pipeline:
        return walkPipeline(line, node, around);
    case Node::Kind::Not: {
        const Aftermath after = walkNode(line, node.children.front(), around);
        return {after.onFailure, after.onSuccess};
    }
    case Node::Kind::Subshell:
        walkApart(line, node.children.front(), around);
        return stayingIn(around.bases);
    case Node::Kind::If:
        return walkIf(line, node, around);
    case Node::Kind::Loop:
        return walkLoop(line, node, around);
    default:
        return walkList(line, node, around);
    }
}

Aftermath walkNode(LineState& line, const Node& node, const Surroundings& outer) {
    if (line.list.isFull()) {
        return stayingIn(outer.bases);
    }
    if (node.kind == Node::Kind::Simple) {
        return walkSimple(line, node, outer);
    }
    const auto forgetAssignments =
        qScopeGuard([&line, mark = line.variables.mark()] { line.variables.forgetSince(mark); });
    if (node.redirects.empty()) {
        return walkCompound(line, node, outer);
    }
    Surroundings around = outer;
    applyRedirects(line, node, around);
    const std::size_t first = line.commands.size();
    Aftermath after = walkCompound(line, node, around);
    if (first == line.commands.size() && around.isAltered) {
        runCommand(line, {}, ">", around);
    }
    // If a redirect fails, nothing inside runs.
    return {after.onSuccess, unitedBases(after.onFailure, outer.bases)};
}

Aftermath walkWindowsText(LineState& line, QStringView text, const Surroundings& around) {
    WindowsLine read = splitWindowsLine(text, around.shell);
    // Elsewhere PowerShell's names for its commands, such as `cat`, are other programs.
    if (!line.list.syntax.isWindows()) {
        read.unclear = "it is run by a program other than sh or bash";
    }
    if (!read.unclear.isEmpty()) {
        addUnreadable(line, text.trimmed(), read.unclear);
    }
    for (CommandWords& words : read.commands) {
        if (!line.list.isFull()) {
            const QString shown = read.commands.size() == 1 ? text.trimmed().toString() : joinedWords(words);
            runCommand(line, std::move(words), shown, around);
        }
    }
    for (const CommandWord& file : read.written) {
        NamedThings(line.list, around.bases).add({.hasValue = true, .value = file, .kind = ValueKind::Write});
    }
    return stayingIn(around.bases);
}

} // namespace

Aftermath walkText(LineState& line, QStringView text, const Surroundings& around) {
    line.list.spend(text.size());
    if (around.shell != ShellDialect::Posix) {
        return walkWindowsText(line, text, around);
    }
    const detect::shell::Script script = detect::shell::parse(text);
    Surroundings inside = around;
    inside.source = text;
    inside.scope = line.variables.mark();
    Aftermath after = walkNode(line, script.root, inside);
    if (!script.unclear.isEmpty()) {
        addUnreadable(line, text.trimmed(), script.unclear);
    }
    return after;
}

} // namespace toolsluice::effects
