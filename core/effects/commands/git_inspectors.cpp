#include "core/effects/commands/inspectors.h"

#include <QDir>

#include <algorithm>

namespace toolsluice::effects {

namespace {

void implyUnclearBranch(Invocation& call, const QString& text, const QString& reason) {
    call.imply(ValueKind::Branch, {.text = text}).unclear = reason;
}

void addPushedBranch(Invocation& call, const CommandWord& refspec) {
    const bool isForced = refspec.text.startsWith('+');
    if (isForced) {
        call.items.push_back({.flag = "-f", .spec = call.form->findFlag(u"-f")});
    }
    if (refspec.text.startsWith(':')) {
        call.items.push_back({.flag = "-d", .spec = call.form->findFlag(u"-d")});
    }
    const qsizetype colon = refspec.text.lastIndexOf(':');
    CommandWord target = refspec.after(colon >= 0 ? colon + 1 : qsizetype(isForced));
    if (target.text.startsWith(u"heads/")) {
        target = target.after(6);
    }
    if (target.text.isEmpty() || target.text == u"HEAD" || target.text == u"@" || target.text.contains('*')) {
        implyUnclearBranch(call, refspec.text, "it does not name the branch");
    } else if (!target.text.startsWith(u"refs/tags/") || target.maySplit) {
        call.imply(ValueKind::Branch, target);
    }
}

void inspectPush(Invocation& call) {
    CommandWords refspecs;
    for (const Item* item : call.operands()) {
        refspecs.push_back(item->value);
    }
    for (std::size_t index = 1; index < refspecs.size(); ++index) {
        if (refspecs[index].text == u"tag" && index + 1 < refspecs.size()) {
            ++index;
        } else {
            addPushedBranch(call, refspecs[index]);
        }
    }
    // A setting can map one branch to another, and an unknown flag may have taken the remote's place.
    if (refspecs.size() < 2 || call.has(u"--all") || call.has(u"--mirror") || call.has(u"-c") ||
        call.has(u"--config-env") || call.hasSplitWord || call.hasUnknownFlag) {
        implyUnclearBranch(call, "git push", "it does not name each branch");
    }
}

void inspectBranch(Invocation& call) {
    const std::vector<Item*> operands = call.operands();
    const bool renames = call.has(u"-m") || call.has(u"-M");
    if (renames && operands.size() == 1) {
        implyUnclearBranch(call, "git branch", "it does not name the branch that it renames");
    }
    if (renames || call.has(u"-d") || call.has(u"-D")) {
        std::ranges::for_each(operands, [](Item* item) { item->kind = ValueKind::Branch; });
    } else if (!operands.empty() && (call.has(u"-C") || call.has(u"-f"))) {
        (call.has(u"-C") || call.has(u"-c") ? operands.back() : operands.front())->kind = ValueKind::Branch;
    }
    if (call.has(u"-D")) {
        call.items.push_back({.flag = "-d", .spec = call.form->findFlag(u"-d")});
        call.items.push_back({.flag = "-f", .spec = call.form->findFlag(u"-f")});
    } else if (call.has(u"-d") && call.has(u"-f")) {
        call.items.push_back({.flag = "-D", .spec = call.form->findFlag(u"-D")});
    }
}

/// Whether an operand is the current folder, one above it, the repository's top, or all that is in one.
bool namesWholeTree(Invocation& call) {
    return std::ranges::any_of(call.operands(), [](const Item* item) {
        const QString& text = item->value.text;
        const QString path = QDir::cleanPath(text.startsWith(u":/") ? '.' + text.sliced(1) : text);
        return !text.isEmpty() && std::ranges::all_of(path.split('/'), [](const QString& part) {
            return part == u"." || part == u".." || part == u"*" || part == u"**";
        });
    });
}

/// Before `--`, a word may be a branch as well as a file.
void inspectCheckout(Invocation& call) {
    for (Item* item : call.operands()) {
        item->kind = ValueKind::Write;
        item->isPossible = !item->followsDashes;
    }
    call.isDangerous = call.has(u"-f") || namesWholeTree(call);
}

/// `owner/name`, out of text that starts so.
CommandWord leadingRepo(const CommandWord& path) {
    const qsizetype slash = path.text.indexOf('/');
    const auto end = std::find_if(path.text.begin() + slash + 1, path.text.end(),
                                  [](QChar c) { return c == '/' || c == '?' || c == '#'; });
    return path.before(end - path.text.begin());
}

void inspectGhApi(Invocation& call) {
    const Item* method = call.find(u"-X");
    const bool sends = call.has(u"-f") || call.has(u"-F");
    if (method != nullptr ? method->value.text.toUpper() != u"GET" : sends) {
        call.isReadOnly = false;
    }
    for (const Item* item : call.operands()) {
        const CommandWord& path = item->value;
        call.isReadOnly = call.isReadOnly && !path.text.contains(u"://");
        const qsizetype at = QString('/' + path.text).indexOf(u"/repos/");
        if (path.text.contains(u"..") && !path.text.contains(u"/compare/")) {
            call.imply(ValueKind::Repo, path).unclear = "its path may lead to another repository";
        } else if (at >= 0 && !path.text.contains(u"{owner}/{repo}") &&
                   !path.text.contains(u":owner/:repo")) {
            call.imply(ValueKind::Repo, leadingRepo(path.after(at + 6)));
        } else if (path.isComputed()) {
            call.imply(ValueKind::Repo, path);
        }
    }
}

} // namespace

void inspectGit(Invocation& call) {
    for (const Item& item : call.items) {
        const bool isSetting = item.spec != nullptr && item.spec->isUnsafe &&
                               (item.flag == u"-c" || item.flag == u"--config-env") && item.hasValue;
        if (isSetting && (item.value.text.startsWith(u"alias.", Qt::CaseInsensitive) ||
                          (item.value.isComputed() && !item.value.knownStart().contains(u'=')))) {
            call.unclear = "it defines an alias";
        }
    }
    for (Item& item : call.items) {
        if (item.flag == u"-f" && item.kind == ValueKind::Read && !call.isReadOnly &&
            call.subcommands.front().text == u"config") {
            item.kind = ValueKind::Write;
        }
    }
    if (call.subcommands.size() == 1 && call.form->name == u"push") {
        inspectPush(call);
    } else if (call.subcommands.size() == 1 && call.form->name == u"branch") {
        inspectBranch(call);
    } else if (call.form->name == u"checkout") {
        inspectCheckout(call);
    } else if (call.form->name == u"switch") {
        call.isDangerous = call.has(u"-f");
    } else if (call.form->name == u"restore") {
        // With only --staged, the files stay as they are.
        call.isDangerous = (!call.has(u"-S") || call.has(u"-W")) && namesWholeTree(call);
    }
}

void inspectGh(Invocation& call) {
    constexpr QStringView site = u"https://github.com/";
    if (const Item* filter = call.find(u"-q");
        filter != nullptr && reachesOutsideFilter(filter->value.text)) {
        call.isReadOnly = false;
    }
    if (call.form->name == u"api") {
        inspectGhApi(call);
    } else if (call.form->name == u"merge") {
        implyUnclearBranch(call, "gh pr merge", "it does not name the branch");
    }
    for (const Item* item : call.operands()) {
        if (item->kind != ValueKind::Repo && item->value.text.startsWith(site)) {
            call.imply(ValueKind::Repo, leadingRepo(item->value.after(site.size())));
        }
    }
}

} // namespace toolsluice::effects
