#include "core/effects/call_reader.h"
#include "core/effects/commands/command_entry.h"
#include "core/effects/commands/command_line.h"
#include "core/effects/patch.h"
#include "core/effects/values.h"
#include "tests/fuzz/targets.h"

namespace toolsluice::fuzz {

namespace {

void checkCommands(const QString& line, effects::Syntax syntax) {
    using namespace effects;
    static const CommandEntry readOnly = CommandEntry::parse("@read-only").value();
    static const CommandEntry dangerous = CommandEntry::parse("@dangerous").value();
    for (const Effect& effect : readCommandLine(line, syntax)) {
        if (effect.kind != EffectKind::Command || effect.isUnclear()) {
            continue;
        }
        expect(effect.command != nullptr, "a clear command is known");
        const Command& command = *effect.command;
        expect(!readOnly.admits(command) || dangerous.restricts(command) != Match::Yes,
               "no command is both read-only and dangerous");
        if (const std::optional<QString> entry = entryRestricting(command)) {
            expect(CommandEntry::parse(*entry).value().restricts(command) == Match::Yes,
                   "a proposed entry restricts its command");
        }
        if (const std::optional<QString> entry = entryAdmitting(command)) {
            expect(CommandEntry::parse(*entry).value().admits(command),
                   "a proposed entry admits its command");
        }
    }
}

} // namespace

void fuzzShell(const QByteArray& input) {
    using namespace effects;
    const QString line = QString::fromUtf8(input);
    checkCommands(line, {});
    checkCommands(line, {System::Windows, static_cast<ShellDialect>(input.size() % 3)});
    const Environment windows{.syntax = usualSyntaxOf(System::Windows), .home = "C:/h", .bases = {"C:/h/p"}};
    for (const Effect& file : readValue(Role::Write, line, windows)) {
        expect(std::ranges::all_of(file.file.paths,
                                   [](const QString& path) { return isAbsolute(path, System::Windows); }),
               "every reading of a path on Windows has a root");
    }
    const QString hidden = "*** Update File: a\n " + QString(line).replace('\n', "\n+");
    expect(pathsInPatch(hidden) == QStringList{"a"}, "no content of a patch is taken for a header");
    expect(pathsInPatch(QString(line + "\n*** Add File: a")).contains("a"), "nothing hides a header");
    expect(!readText(Role::Patch, line, EffectKind::Write).empty(), "a patch has an effect");
    const Effects linked = readText(Role::Links, "https://a.test " + line, EffectKind::Read);
    expect(linked.at(0).text == "a.test", "nothing after a link changes it");
    if (!line.contains(QChar(0))) {
        const Effects quoted = readCommandLine(QString("cat " + quotedWord("./" + line)));
        expect(quoted.size() == 2 && quoted.back().text == "./" + line, "a quoted word reads back as it was");
    }
}

} // namespace toolsluice::fuzz
