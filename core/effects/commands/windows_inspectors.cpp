#include "core/effects/commands/inspectors.h"

#include <QRegularExpression>

#include <algorithm>

namespace toolsluice::effects {

void inspectWindowsShell(Invocation& call) {
    const std::vector<Item*> words = call.operands();
    // Only the older PowerShell takes its words for a command without being told.
    const bool runsWords = call.has(u"/c") || call.has(u"-command") || call.program == u"powershell";
    if (call.has(u"-file") || (call.program == u"pwsh" && !runsWords && !words.empty())) {
        std::ranges::for_each(words, [](Item* word) { word->kind = ValueKind::Word; });
        return;
    }
    const auto hasSpace = [](const Item* word) { return word->value.text.contains(' '); };
    if (!runsWords || words.empty() || words[0]->value.text == u"-") {
        call.unclear = "it starts a shell that takes its commands from elsewhere";
    } else if (call.hasUnknownFlag) {
        call.unclear = "a flag that is not known may change what it runs";
    } else if (words.size() > 1 && std::ranges::any_of(words, hasSpace)) {
        call.unclear = "its shell may split a quoted word again";
    }
}

void inspectWindowsPaths(Invocation& call) {
    // Such as env: or HKLM:, which hold no files.
    static const QRegularExpression otherDrive(R"(\A[^/\\:]{2,}+:|::)");
    // cmd.exe ends a name at these, and finds a switch inside one.
    static const QRegularExpression splitByCmd(R"(=|\w\+\w|./[A-Za-z](?:/|\z))");
    const bool mayBeCmd =
        call.syntax.shell != ShellDialect::PowerShell && isListed(u"@cmd-commands", call.form->name);
    for (const Item& item : call.items) {
        if (mayBeCmd && item.flag.startsWith('-') && item.hasValue) {
            call.unclear = "cmd.exe would take the value of a flag for a file";
            call.imply(ValueKind::Word, item.value);
        }
        const bool isPath = item.kind >= ValueKind::Read && item.kind <= ValueKind::Folder;
        if (isPath && item.value.text.contains(otherDrive)) {
            call.unclear = "it names a drive of PowerShell that may hold no files";
        } else if (isPath && mayBeCmd && item.value.text.contains(splitByCmd)) {
            call.unclear = "cmd.exe would read one of its paths as several words";
        }
    }
    call.isReadOnly = call.isReadOnly && call.unclear.isEmpty();
}

} // namespace toolsluice::effects
