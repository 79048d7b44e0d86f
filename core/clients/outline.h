#pragma once

#include "core/base/result.h"

#include <QStringList>

#include <vector>

// The values of a JSON or TOML text, with the place where each stands.
namespace toolsluice::clients {

enum class Syntax { Json, Toml };

using KeyPath = QStringList;

/// Offsets into the text; `end` is one past the last character.
struct Span {
    qsizetype begin = 0;
    qsizetype end = 0;

    qsizetype size() const { return end - begin; }
};

struct Node {
    enum class Kind {
        /// In braces.
        Object,
        /// A TOML table made by a [header], which is its span, or by dotted keys.
        Table,
        Array,
        String,
        /// A number, a boolean, null or a date.
        Literal,
    };

    Kind kind = Kind::Literal;
    Span span;
    /// A string's value, or a literal as written.
    QString text;
    /// Of a member.
    QString key;
    Span keySpan;
    /// Members or items, in the order written.
    std::vector<Node> children;

    bool hasMembers() const { return kind == Kind::Object || kind == Kind::Table; }
    /// Null if there is none. Of a key written twice, the last, as JSON parsers take it.
    const Node* member(const QString& name) const;
    const Node* find(const KeyPath& path) const;
};

struct Outline {
    Node root;
    /// For JSON: the text with its comments and trailing commas blanked out.
    QString bare;
};

/// JSON may have comments and trailing commas, and may be blank. An error has the line and column.
Result<Outline> outlineJson(const QString& text);
Result<Outline> outlineToml(const QString& text);

} // namespace toolsluice::clients
