#pragma once

#include "core/detect/sql/statements.h"

#include <QStringList>

#include <memory>
#include <optional>
#include <vector>

namespace toolsluice::effects {

enum class EffectKind { Read, Write, Command, Sql, Host, Repo, Branch, Recipient };

/// "read", as in the log and in JSON output.
QString nameOf(EffectKind kind);
std::optional<EffectKind> parseEffectKind(QStringView name);

/// How much of what lies below a path an effect touches.
enum class Reach {
    Itself,
    /// A folder is moved, copied or deleted with all that it holds.
    Below,
    /// The folder stays, and anything in it may change, as with `chmod -R` or `find -delete`.
    Inside,
    /// The destination of a move or a copy. If nothing is there yet, a whole folder may take its place.
    BelowIfNew,
};

struct FileDetail {
    Reach reach = Reach::Itself;
    /// The text is a shell pattern, in which a backslash makes the next character plain.
    bool isGlob = false;
    /// The file is on a remote server or in a repository, so nothing is known of the folders above it.
    bool isElsewhere = false;
    /// Every path that the text may stand for: from each base, as named and with links followed. Each is a
    /// normal path, and starts with a root, or with "~" or nothing where the home or the base is not known.
    QStringList paths;
};

/// One simple command, as core/effects/commands knows it.
struct Command;

/// One thing that a call names.
struct Effect {
    EffectKind kind = EffectKind::Read;
    /// The path, command, statement, host, repository, branch or recipient.
    QString text;
    /// Why it cannot be read in full, such as "a quote is not closed". Empty if it can. What is known of an
    /// unclear effect still meets the `deny` entries.
    QString unclear;
    /// A word that may be no such thing at all, so it meets only the `deny` and `ask` entries.
    bool isPossible = false;
    /// The value was masked or cut in the log, so nothing can be said of it.
    bool isRedacted = false;
    /// A JSON Pointer to the argument that names it.
    QString argument;

    /// For Read and Write.
    FileDetail file;
    /// For Command. Null if nothing is known of it.
    std::shared_ptr<const Command> command;
    /// For Sql. A statement of several kinds is one effect for each.
    std::optional<detect::SqlKind> sqlKind;

    bool isFile() const { return kind == EffectKind::Read || kind == EffectKind::Write; }
    bool isUnclear() const { return !unclear.isEmpty(); }
};

using Effects = std::vector<Effect>;

/// What is shown and logged of an effect.
struct EffectSummary {
    EffectKind kind = EffectKind::Read;
    QString text;

    bool operator==(const EffectSummary&) const = default;
};

} // namespace toolsluice::effects
