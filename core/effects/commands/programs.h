#pragma once

#include <QFlags>
#include <QHash>
#include <QStringList>

#include <memory>
#include <optional>
#include <vector>

// What resources/commands says of programs. Its README explains each name here. All views are of that text,
// which is never freed.
namespace toolsluice::effects {

/// What an operand or a flag's value is.
enum class ValueKind {
    Text,
    Word,
    Read,
    ReadTree,
    Write,
    WriteTree,
    WriteInside,
    Destination,
    FileList,
    Folder,
    Patch,
    Revision,
    Data,
    Url,
    Host,
    Remote,
    OtherHost,
    Repo,
    Branch,
    Command,
    Script,
    Variable,
    Export,
};

enum class Trait {
    ReadOnly = 1 << 0,
    AnyFlag = 1 << 1,
    NoFlags = 1 << 2,
    OneDash = 1 << 3,
    BareFlags = 1 << 4,
    FlagsFirst = 1 << 5,
    OwnFlags = 1 << 6,
    NeedsOperand = 1 << 7,
    SubcommandHelp = 1 << 8,
    Wrapper = 1 << 9,
    SameShell = 1 << 10,
    TakesAssignments = 1 << 11,
    Alters = 1 << 12,
    Opaque = 1 << 13,
    Downloads = 1 << 14,
    Shell = 1 << 15,
    Interpreter = 1 << 16,
    Moves = 1 << 17,
    Exits = 1 << 18,
};

/// What a flag does to the rest of its command.
enum class FlagRole { None, Recursive, InPlace, First, Target, Lookup, Opaque };

struct FlagSpec {
    enum class Takes { Nothing, Value, AttachedValue, NameAndValue };

    /// Its first spelling.
    QStringView name;
    Takes takes = Takes::Nothing;
    ValueKind kind = ValueKind::Text;
    FlagRole role = FlagRole::None;
    bool isUnsafe = false;
    bool makesReadOnly = false;
};

struct OperandSpec {
    ValueKind kind = ValueKind::Word;
    bool repeats = false;
    bool isUnsafe = false;
};

/// A program, or one of its subcommands.
struct Form {
    QStringView name;
    const Form* parent = nullptr;
    QFlags<Trait> traits;
    QStringView inspector;
    /// It is from windows.txt, so its flags start with - or / and have any letter case.
    bool isOfWindows = false;
    /// The program's own subcommand that does the same, or the command that a program is an alias of.
    QStringView shortName;
    /// By each spelling.
    QHash<QStringView, FlagSpec> flags;
    std::vector<OperandSpec> operands;
    QList<QStringView> helpFlags;
    QList<QStringView> onlyOperands;
    QList<QStringView> refusedOperands;
    /// By each spelling.
    QHash<QStringView, std::shared_ptr<Form>> subcommands;
    /// One of its own flags can name a file to write, or a command to run.
    bool hasWritingFlag = false;
    bool hasCommandFlag = false;

    bool is(Trait trait) const { return traits.testFlag(trait); }
    /// Its own flag, or one that it inherits.
    const FlagSpec* findFlag(QStringView spelling) const;
    /// A long flag that starts so.
    const FlagSpec* findAbbreviated(QStringView start) const;
};

/// Null if it is not known. A program's entries are parsed when it is first asked for.
const Form* findProgram(QStringView name);
/// The same among the commands of cmd.exe, PowerShell and Windows.
const Form* findWindowsProgram(QStringView name);
/// In the order of the alphabet.
QList<QStringView> knownPrograms();
QList<QStringView> knownWindowsPrograms();

/// Whether `text` matches a pattern of a named list, such as "@secret-variables".
bool isListed(QStringView list, QStringView text);

/// The lines of a file in resources/commands, without comments.
QStringList commandDataLines(const QString& file);

} // namespace toolsluice::effects
