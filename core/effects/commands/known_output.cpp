#include "core/effects/commands/known_output.h"

#include "core/effects/paths/disk_marks.h"
#include "core/effects/roles.h"

#include <algorithm>

namespace toolsluice::effects {

namespace {

constexpr std::size_t maxListedGlobs = 16;

bool isPlainCall(const Command& command) {
    return !command.isAltered && !command.words.empty() && command.words[0].text == command.call.program &&
           command.call.unclear.isEmpty() && !command.call.hasComputedFlag;
}

bool hasOnlyFlags(const Invocation& call, std::initializer_list<QStringView> flags) {
    return std::ranges::all_of(
        call.items, [&](const Item& item) { return item.isOperand() || isAmong(item.flag, flags); });
}

bool hasOnlyStars(const CommandWord& word) {
    return word.isLiteral() &&
           std::ranges::none_of(word.text, [](QChar c) { return QStringView(u"?[]\\/").contains(c); });
}

/// The patterns of `-name`, if whatever `find` acts on must match one: each alternative tests a name first.
QStringList namesRequiredBy(const Invocation& find) {
    QStringList names;
    bool hasName = false;
    bool isNegated = false;
    for (const Item& item : find.items) {
        const QString& word = item.isOperand() ? item.value.text : item.flag;
        const bool acts = isAmong(word, {u"-o", u"-or", u"-print", u"-print0", u"-exec"});
        if ((acts && !hasName) || word == u"," || (isNegated && word == u"(")) {
            return {};
        }
        if (item.flag == u"-name" && !isNegated && hasOnlyStars(item.value)) {
            names << item.value.text;
            hasName = true;
        }
        hasName = hasName && !isAmong(word, {u"-o", u"-or"});
        isNegated = isAmong(word, {u"!", u"-not"});
    }
    return hasName ? names : QStringList();
}

/// Globs that cover all that `find` finds. Empty if nothing narrows that down.
CommandWords globsFoundBy(const Invocation& find) {
    const QStringList names = namesRequiredBy(find);
    if (!find.hasOnlySafeFlags || find.runsElsewhere || find.has(u"-ok")) {
        return {};
    }
    CommandWords globs;
    for (const Item& item : find.items) {
        const CommandWord& root = item.value;
        if (!item.isOperand() || item.kind != ValueKind::Read) {
            continue;
        }
        if (root.isComputed() || root.isGlob() || root.text.isEmpty() || root.text.contains(' ') ||
            globs.size() + static_cast<std::size_t>(names.size()) > maxListedGlobs) {
            return {};
        }
        for (const QString& name : names) {
            CommandWord glob = root;
            glob.text += anyDepthMark.toString() + name;
            glob.pattern = escapedForGlob(root.text) + anyDepthMark.toString() + name;
            glob.mayRepeat = true;
            globs.push_back(std::move(glob));
            if (matchesStars(name, root.text.section('/', -1, -1, QString::SectionSkipEmpty))) {
                globs.push_back(root);
            }
        }
    }
    return globs;
}

/// It prints some of the lines that it reads, each whole.
bool onlyPicksLines(const Invocation& call) {
    const auto operands = std::ranges::count_if(call.items, &Item::isOperand);
    if (call.program == u"grep") {
        return operands == 1 && hasOnlyFlags(call, {u"-v", u"-i", u"-E", u"-F"}) &&
               std::ranges::all_of(call.items, [](const Item& item) { return item.value.isLiteral(); });
    }
    return operands == 0 && ((call.program == u"sort" && call.items.empty()) ||
                             (isAmong(call.program, {u"head", u"tail"}) &&
                              std::ranges::all_of(call.items, [](const Item& item) {
                                  return item.flag == u"-n" || item.flag == u"-#" ||
                                         item.flag.back().isDigit();
                              })));
}

std::optional<KnownOutput> outputOfWords(const CommandWords& words) {
    using enum KnownOutput::Kind;
    QStringList texts;
    for (const CommandWord& word : words) {
        texts << word.text;
    }
    const QString line = texts.join('\n');
    if (line == u"pwd") {
        return KnownOutput{Path, {{.text = "$PWD", .anchor = CommandWord::Anchor::Current}}};
    }
    if (line == u"mktemp" || line == u"mktemp\n-d") {
        return KnownOutput{Path, {{.text = "/tmp/tmp.XXXXXXXXXX"}}};
    }
    if (line == u"git\nrev-parse\n--show-toplevel") {
        return KnownOutput{
            Checkout, {{.text = "$PWD" + checkoutMark.toString(), .anchor = CommandWord::Anchor::Current}}};
    }
    if (line == u"git\nrev-parse\nHEAD" ||
        (line.startsWith(u"git\nmerge-base\n") && !line.contains(u"\n-"))) {
        return KnownOutput{Commits, {}};
    }
    return std::nullopt;
}

void replaceWord(CommandWords& command, QStringView placeholder, const CommandWords& paths) {
    CommandWords filled;
    for (const CommandWord& word : command) {
        if (word.text == placeholder && word.isComputed()) {
            filled.insert(filled.end(), paths.begin(), paths.end());
        } else {
            filled.push_back(word);
        }
    }
    command = std::move(filled);
}

} // namespace

std::shared_ptr<const KnownOutput> outputOf(const Command& command,
                                            const std::shared_ptr<const KnownOutput>& input) {
    const Invocation& call = command.call;
    if (!isPlainCall(command)) {
        return nullptr;
    }
    std::optional<KnownOutput> output;
    if (call.program == u"find" && call.commands.empty() && !call.has(u"-printf") && !call.has(u"-ls")) {
        if (CommandWords globs = globsFoundBy(call); !globs.empty()) {
            output = {KnownOutput::Kind::Listing, std::move(globs)};
        }
    } else if (isAmong(call.program, {u"pwd", u"mktemp", u"git"})) {
        output = outputOfWords(command.words);
    } else if (input && input->kind == KnownOutput::Kind::Listing && onlyPicksLines(call)) {
        return input;
    }
    return output ? std::make_shared<const KnownOutput>(std::move(*output)) : nullptr;
}

void fillInListedPaths(Command& command, const KnownOutput* input) {
    Invocation& call = command.call;
    if (call.commands.empty() || call.hasComputedFlag) {
        return;
    }
    CommandWords paths;
    QStringView placeholder = u"{}";
    if (call.program == u"find") {
        paths = globsFoundBy(call);
    } else if (call.program == u"xargs" && input != nullptr && input->kind == KnownOutput::Kind::Listing &&
               hasOnlyFlags(call, {u"-0", u"-r", u"-n", u"-P", u"-I"})) {
        const Item* replace = call.find(u"-I");
        placeholder = replace != nullptr ? QStringView(replace->value.text) : u"$INPUT";
        paths = input->words;
    }
    // The line may have a variable of that name too.
    const bool isAmbiguous = std::ranges::any_of(command.words, [&](const CommandWord& word) {
        return word.isComputed() && word.text == placeholder;
    });
    if (!paths.empty() && !isAmbiguous) {
        for (CommandWords& started : call.commands) {
            replaceWord(started, placeholder, paths);
        }
    }
}

} // namespace toolsluice::effects
