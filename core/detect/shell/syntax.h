#pragma once

#include <QString>

#include <memory>
#include <vector>

// A strict subset of POSIX shell and bash. It knows no program.
namespace toolsluice::detect::shell {

constexpr qsizetype maxLength = 262'144;
/// Of groups, branches, loops and expansions inside one another.
constexpr int maxNesting = 32;

struct Node;

struct Part {
    enum class Kind {
        Text,
        /// `$NAME` or `${NAME}`.
        Variable,
        /// Any other expansion.
        Computed,
    };

    Kind kind = Kind::Text;
    /// Text has its quotes and escapes removed. An expansion is as written.
    QString text;
    bool isQuoted = false;
    /// The variable that is expanded, if there is one.
    QString name;
};

struct Word {
    /// Neighbouring Text parts differ in `isQuoted`.
    std::vector<Part> parts;
    /// What runs when the word is expanded.
    std::vector<Node> substitutions;

    /// The length of NAME in `NAME=value` or `NAME+=value`, and 0 for any other word.
    qsizetype assignedNameLength() const;
};

struct Redirect {
    enum class Kind {
        Input,
        Output,
        /// `>&` and `<&`. The target is a descriptor, or else a file that is written.
        Duplicate,
        /// A here-document or here-string. The target is its text.
        Text,
    };

    Kind kind = Kind::Input;
    /// Shared because a here-document is filled in when its line ends.
    std::shared_ptr<Word> target;
};

struct Node {
    enum class Kind {
        /// `assignments`, then `words`.
        Simple,
        /// The children, one after another.
        List,
        /// The children, joined by `&&` and `||`.
        Chain,
        Pipeline,
        /// The one child, with its status reversed.
        Not,
        /// The children, in a shell of their own.
        Subshell,
        /// Pairs of a condition and a body, and then perhaps the `else` body.
        If,
        /// The `words` are expanded, and the children run any number of times.
        Loop,
    };

    Kind kind = Kind::List;
    /// In a Chain: it follows `||`, not `&&`.
    bool followsOr = false;
    std::vector<Node> children;
    std::vector<Word> assignments;
    std::vector<Word> words;
    std::vector<Redirect> redirects;
    /// A Simple command as written, or the variable of a `for` loop.
    QString text;
};

struct Script {
    /// All that could be read, even if the script is unclear.
    Node root;
    /// Why it cannot be read in full, such as "a quote is not closed". Empty if it can.
    QString unclear;
};

/// Takes time linear in `text`.
Script parse(QStringView text);

/// Such as `if` or `{`, which is syntax where a command starts.
bool isReservedWord(QStringView word);
/// Whether a variable can be called so.
bool isName(QStringView word);

} // namespace toolsluice::detect::shell
