#include "core/effects/commands/inspectors.h"

#include <algorithm>
#include <array>

namespace toolsluice::effects {

namespace {

/// Makes each word that holds `placeholder` computed from there.
void fillPlaceholder(CommandWords& command, QStringView placeholder, bool isPath) {
    for (CommandWord& word : command) {
        if (const qsizetype at = word.text.indexOf(placeholder); at >= 0) {
            word.isNeverFlag = isPath && (!word.isComputed() || word.computedAt > at);
            word.mayRepeat = word.mayRepeat || isPath;
            word.computeFrom(at);
        }
    }
}

void inspectFind(Invocation& call) {
    const bool deletes = call.has(u"-delete");
    bool hasRoot = false;
    for (Item* item : call.operands()) {
        const QString& text = item->value.text;
        if (call.hasComputedFlag && (text == u";" || text == u"+")) {
            call.unclear = "a computed word may change what it runs";
        }
        const bool isOperator = text.size() == 1 && QStringView(u"()!,").contains(text[0]);
        hasRoot = hasRoot || !isOperator;
        item->kind = isOperator ? ValueKind::Text : (deletes ? ValueKind::WriteInside : ValueKind::Read);
    }
    if (deletes && !hasRoot) {
        call.imply(ValueKind::WriteInside, {.text = "."});
    }
    call.runsElsewhere = call.has(u"-execdir") || call.has(u"-okdir");
    const bool findsPaths = !call.has(u"-files0-from");
    for (CommandWords& command : call.commands) {
        fillPlaceholder(command, u"{}", findsPaths);
    }
}

void inspectFd(Invocation& call) {
    for (CommandWords& command : call.commands) {
        if (std::ranges::none_of(command, [](const CommandWord& word) { return word.text.contains('{'); })) {
            command.push_back({.text = "{}", .mayRepeat = true, .isNeverFlag = true});
        }
        for (CommandWord& word : command) {
            if (const qsizetype at = word.text.indexOf('{'); at >= 0) {
                word.computeFrom(at);
            }
        }
    }
}

void inspectXargs(Invocation& call) {
    constexpr qsizetype maxPlaceholder = 32;
    if (call.commands.empty()) {
        return;
    }
    const Item* replace = call.has(u"-I") ? call.find(u"-I") : call.find(u"-i");
    if (replace != nullptr) {
        const QString placeholder = replace->hasValue ? replace->value.text : "{}";
        if (replace->value.isComputed() || placeholder.size() > maxPlaceholder ||
            (call.has(u"-I") && call.has(u"-i"))) {
            call.unclear = "what it replaces in its command is not plain";
            return;
        }
        fillPlaceholder(call.commands[0], placeholder, false);
    }
    // A later -n or -L turns replacing off again.
    if (replace == nullptr || call.has(u"-n") || call.has(u"-L") || call.has(u"-l")) {
        call.commands[0].push_back({.text = "$INPUT", .computedAt = 0, .maySplit = true});
    }
}

void inspectEnv(Invocation& call) {
    if (call.has(u"-i")) {
        call.imply(ValueKind::Variable, {.text = "HOME"});
    }
}

void inspectShell(Invocation& call) {
    std::vector<Item*> operands = call.operands();
    if (!operands.empty() && operands[0]->value.text == u"-") {
        operands.erase(operands.begin());
    }
    const bool hasOddOption = std::ranges::any_of(call.items, [](const Item& item) {
        return item.flag == u"-o" && !isListed(u"@shell-options", item.value.text);
    });
    if (hasOddOption || call.hasUnknownFlag || (call.hasComputedFlag && operands.size() != 1) ||
        (!operands.empty() && (operands[0]->value.text.startsWith('+') || operands[0]->value.maySplit))) {
        call.unclear = "a flag that is not known may change what it runs";
    }
    if (call.has(u"-c") && !operands.empty()) {
        operands[0]->kind = ValueKind::Script;
    }
}

/// `test -v 'a[$(b)]'` runs b.
void inspectTest(Invocation& call) {
    for (std::size_t index = 0; index < call.items.size(); ++index) {
        const CommandWord& word = call.items[index].value;
        const CommandWord& next = call.items[std::min(index + 1, call.items.size() - 1)].value;
        const bool maySubscript = &next != &word && (next.isComputed() || next.text.contains('['));
        if (maySubscript && word.text == u"-v") {
            call.unclear = "it can make the shell run something else";
        }
        if (word.maySplit || (maySubscript && word.isComputed())) {
            call.isReadOnly = false;
        }
    }
}

void inspectDd(Invocation& call) {
    for (const Item* item : call.operands()) {
        const CommandWord& word = item->value;
        if (word.text.startsWith(u"if=") || word.text.startsWith(u"of=")) {
            call.imply(word.text[0] == 'i' ? ValueKind::Read : ValueKind::Write, word.after(3));
        }
        if (word.maySplit || !word.knownStart().contains(u'=')) {
            call.imply(ValueKind::Write, word).unclear = "a computed word may name the output";
        }
    }
}

void inspectTar(Invocation& call) {
    const bool packs =
        std::ranges::any_of(std::array<QStringView, 5>{u"-c", u"-r", u"-u", u"-A", u"--delete"},
                            [&](QStringView flag) { return call.has(flag); });
    const bool removes = call.has(u"--remove-files");
    const bool unpacks = call.has(u"-x") && !call.has(u"-O");
    // The archive is found before any -C applies.
    std::stable_partition(call.items.begin(), call.items.end(),
                          [](const Item& item) { return item.flag == u"-f"; });
    for (Item& item : call.items) {
        if (item.flag == u"-f") {
            item.kind = packs ? ValueKind::Write : ValueKind::Read;
            // An archive called HOST:FILE is fetched with a remote shell.
            call.isReadOnly = call.isReadOnly && !item.value.text.contains(':');
        } else if (item.isOperand() && packs) {
            item.kind = removes ? ValueKind::WriteTree : ValueKind::ReadTree;
        } else if (item.isOperand() && unpacks) {
            item.kind = ValueKind::Write;
        }
    }
    if (unpacks) {
        call.imply(ValueKind::Write, {.text = "."});
    }
}

/// With -c, -l or -t the operands are only read.
void inspectCompressor(Invocation& call) {
    if (call.has(u"-c") || call.has(u"-l") || call.has(u"-t")) {
        for (Item* item : call.operands()) {
            item->kind = ValueKind::Read;
        }
    }
}

/// `chmod -w FILE` has its mode where a flag would be.
void inspectChmod(Invocation& call) {
    const std::vector<Item*> operands = call.operands();
    if (call.hasUnknownFlag && !operands.empty()) {
        operands[0]->kind = call.has(FlagRole::Recursive) ? ValueKind::WriteInside : ValueKind::Write;
    }
}

/// Where the host ends in `HOST:PATH`, or -1 if the word is a local path.
qsizetype endOfRemoteHost(const QString& text) {
    const qsizetype colon = text.indexOf(':', std::max<qsizetype>(text.indexOf(u"]:"), 0));
    return colon > 0 && !QStringView(text).first(colon).contains(u'/') ? colon : -1;
}

/// An option can lead to another host, or run a command on this one.
void inspectSsh(Invocation& call) {
    for (Item& item : call.items) {
        if (item.flag != u"-o" || call.program == u"rsync") {
            continue;
        }
        const QString option = item.value.text.toLower();
        if (item.value.isComputed() || isListed(u"@ssh-redirections", option)) {
            item.kind = ValueKind::OtherHost;
        }
        if (isListed(u"@ssh-local-commands", option)) {
            call.unclear = "an option makes it run a command";
        }
    }
}

void inspectRemoteCopy(Invocation& call) {
    inspectSsh(call);
    const bool removes = call.has(u"--remove-source-files");
    const std::vector<Item*> operands = call.operands();
    for (Item* item : operands) {
        const CommandWord& word = item->value;
        if (endOfRemoteHost(word.text) > 0) {
            item->kind = ValueKind::Remote;
            continue;
        }
        if (word.maySplit || (word.isComputed() && !word.knownStart().contains(u'/'))) {
            call.imply(ValueKind::OtherHost, word);
        }
        if (item == operands.back() && call.program == u"rsync" && operands.size() > 1) {
            call.imply(ValueKind::WriteInside, word).isPossible = true;
        } else if (removes && item != operands.back()) {
            item->kind = ValueKind::WriteTree;
        }
    }
}

void inspectCopy(Invocation& call) {
    const std::vector<Item*> operands = call.operands();
    if (call.has(u"-T") && !operands.empty()) {
        call.imply(ValueKind::WriteTree, operands.back()->value);
    }
    if (call.program == u"ln" && operands.size() == 1 && !call.has(FlagRole::Target)) {
        call.imply(ValueKind::Destination, {.text = "."});
    }
    if (call.program == u"install" && call.has(u"-d")) {
        std::ranges::for_each(operands, [](Item* item) { item->kind = ValueKind::Write; });
    }
}

/// A download is saved under the last segment of its URL.
void inspectDownload(Invocation& call) {
    if (call.has(u"-O") == (call.program == u"wget")) {
        return;
    }
    for (const Item* item : call.operands()) {
        const CommandWord url =
            item->value.before(QStringView(item->value.text).left(item->value.text.indexOf('?')).size());
        const CommandWord name = url.after(url.text.lastIndexOf('/') + 1);
        call.imply(ValueKind::Write, name.text.isEmpty() ? CommandWord{.text = "index.html"} : name);
    }
}

/// Its operands are options such as `+short` and types such as `MX` as well.
void inspectDig(Invocation& call) {
    for (Item* item : call.operands()) {
        const CommandWord& word = item->value;
        if (word.text.startsWith('+') || (word.isLiteral() && !word.text.contains('.'))) {
            item->kind = ValueKind::Text;
        }
    }
}

/// The format `%n` assigns a variable.
void inspectPrintf(Invocation& call) {
    const std::vector<Item*> operands = call.operands();
    if (operands.empty() || (operands.size() == 1 && !call.hasSplitWord)) {
        return;
    }
    call.isReadOnly = call.isReadOnly && !operands[0]->value.isComputed();
    bool isInConversion = false;
    for (const QChar c : operands[0]->value.text) {
        if (isInConversion && c == 'n') {
            call.unclear = "it assigns a variable";
        }
        isInConversion = isInConversion ? QStringView(u"#'-+ *.0123456789hjlLtz").contains(c) : c == '%';
    }
}

/// After the archive, a flag such as -l is only the name of a member.
void inspectUnzip(Invocation& call) {
    bool lists = false;
    for (auto item = call.items.begin(); item != call.items.end() && !item->isOperand(); ++item) {
        lists = lists || (item->spec != nullptr && item->spec->makesReadOnly);
    }
    call.isReadOnly = call.isReadOnly && lists;
    if (!lists && !call.has(u"-d")) {
        call.imply(ValueKind::Write, {.text = "."});
    }
}

void noteWhatItInterprets(Invocation& call) {
    const auto program = std::ranges::find_if(call.items, [](const Item& item) {
        return item.isOperand() || (item.spec != nullptr && item.spec->role == FlagRole::First);
    });
    if (program == call.items.end()) {
        call.runsInput = !call.has(u"-n");
        return;
    }
    const QString& text = program->value.text;
    call.runsInput = call.is(Trait::Shell) && call.has(u"-s") && !call.has(u"-c");
    call.runsInput = call.runsInput || (program->isOperand() && !call.has(u"-c") &&
                                        (text == u"-" || isListed(u"@descriptors", text)));
    call.isDangerous = program->value.isDownloaded;
}

} // namespace

void inspect(Invocation& call) {
    using Inspector = void (*)(Invocation&);
    static const QHash<QStringView, Inspector> inspectors{{u"awk", inspectAwk},
                                                          {u"chmod", inspectChmod},
                                                          {u"compressor", inspectCompressor},
                                                          {u"copy", inspectCopy},
                                                          {u"dd", inspectDd},
                                                          {u"download", inspectDownload},
                                                          {u"env", inspectEnv},
                                                          {u"fd", inspectFd},
                                                          {u"find", inspectFind},
                                                          {u"gh", inspectGh},
                                                          {u"git", inspectGit},
                                                          {u"jq", inspectJq},
                                                          {u"sed", inspectSed},
                                                          {u"shell", inspectShell},
                                                          {u"remote-copy", inspectRemoteCopy},
                                                          {u"tar", inspectTar},
                                                          {u"test", inspectTest},
                                                          {u"xargs", inspectXargs},
                                                          {u"dig", inspectDig},
                                                          {u"ssh", inspectSsh},
                                                          {u"printf", inspectPrintf},
                                                          {u"unzip", inspectUnzip},
                                                          {u"windows-shell", inspectWindowsShell}};
    const Form* form = call.form;
    while (form->inspector.isEmpty() && form->parent != nullptr) {
        form = form->parent;
    }
    if (!form->inspector.isEmpty()) {
        const Inspector inspector = inspectors.value(form->inspector);
        if (inspector == nullptr) {
            qFatal("resources/commands names the unknown inspector %s",
                   qPrintable(form->inspector.toString()));
        }
        inspector(call);
    }
    if (call.isOfWindows()) {
        inspectWindowsPaths(call);
    }
    if (call.is(Trait::Shell) || call.is(Trait::Interpreter)) {
        noteWhatItInterprets(call);
    }
}

} // namespace toolsluice::effects
