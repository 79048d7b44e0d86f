#include "core/effects/commands/line_state.h"

namespace toolsluice::effects {

namespace {

using detect::shell::Node;

Aftermath walkNode(LineState& line, const Node& node, const Surroundings& outer);

/// In a shell of its own, whose `cd` moves nothing else.
void walkApart(LineState& line, const Node& node, const Surroundings& around) {
    const int moves = line.moves;
    walkNode(line, node, around);
    line.moves = moves;
}

void expandInto(LineState& line, CommandWords& arguments, const detect::shell::Word& word,
                const Surroundings& around, bool isWhole) {
    const int downloads = line.downloads;
    for (const Node& substitution : word.substitutions) {
        walkApart(line, substitution, around);
    }
    const std::size_t first = arguments.size();
    expandWord(word, {line.knowsFolders && around.knowsFolders, isWhole}, arguments);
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
void keepAssignment(LineState& line, const CommandWord& assignment, const Node& node) {
    const bool stays = node.words.empty() || isListed(u"@special-builtins", node.words[0].parts[0].text);
    if (stays && assignVariable(line, assignment, false, node.text, line.knowsFolders)) {
        line.isAltered = true;
    }
}

Aftermath walkSimple(LineState& line, const Node& node, const Surroundings& outer) {
    CommandWords words = expandWords(line, node.words, outer);
    CommandWords assignments;
    for (const detect::shell::Word& word : node.assignments) {
        expandInto(line, assignments, word, outer, true);
        keepAssignment(line, assignments.back(), node);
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
    return after;
}

Aftermath walkList(LineState& line, const Node& node, const Surroundings& around) {
    Aftermath after = stayingIn(around.bases);
    for (const Node& child : node.children) {
        after = walkNode(line, child, around.from(after.either()));
    }
    return after;
}

Aftermath walkChain(LineState& line, const Node& node, const Surroundings& around) {
    Aftermath after{around.bases, {}};
    for (const Node& child : node.children) {
        const Aftermath next =
            walkNode(line, child, around.from(child.followsOr ? after.onFailure : after.onSuccess));
        after = child.followsOr ? Aftermath{unitedBases(after.onSuccess, next.onSuccess), next.onFailure}
                                : Aftermath{next.onSuccess, unitedBases(after.onFailure, next.onFailure)};
    }
    return after;
}

Aftermath walkPipeline(LineState& line, const Node& node, Surroundings around) {
    const int downloads = line.downloads;
    for (std::size_t index = 0; index + 1 < node.children.size(); ++index) {
        walkApart(line, node.children[index], around);
        around.isPiped = true;
        around.document = nullptr;
        around.readsDownload = around.readsDownload || line.downloads != downloads;
    }
    // Some shells run the last command themselves.
    return stayingIn(unitedBases(around.bases, walkNode(line, node.children.back(), around).either()));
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

/// The body is read once. What it changes also holds for its own start, the next time round.
Aftermath walkLoop(LineState& line, const Node& node, const Surroundings& around) {
    expandWords(line, node.words, around);
    if (!node.text.isEmpty() &&
        assignVariable(line, {.text = node.text}, false, node.text, line.knowsFolders)) {
        line.isAltered = true;
    }
    const std::size_t firstEffect = line.list.effects.size();
    const std::size_t firstCommand = line.commands.size();
    const int moves = line.moves;
    const bool knewFolders = line.knowsFolders;
    walkList(line, node, around);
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

} // namespace

Aftermath walkText(LineState& line, QStringView text, const Surroundings& around) {
    line.list.spend(text.size());
    const detect::shell::Script script = detect::shell::parse(text);
    Surroundings inside = around;
    inside.source = text;
    Aftermath after = walkNode(line, script.root, inside);
    if (!script.unclear.isEmpty()) {
        addUnreadable(line, text.trimmed(), script.unclear);
    }
    return after;
}

} // namespace toolsluice::effects
