#pragma once

#include "core/json/json_fwd.h"

#include <QStringList>

#include <optional>
#include <vector>

namespace toolsluice {

enum class ValueType { String, Number, Integer, Boolean, Array, Object, Null };

/// One place in a tool's arguments, as its input schema describes it.
struct Argument {
    /// Keys from the top, with `*` for each item of an array.
    QStringList path;
    /// Empty if the schema does not say.
    std::vector<ValueType> types;
    /// The only values that it can take, leaving null aside. Empty if it is not limited to a list.
    std::vector<SharedJson> choices;
    /// Must be given whenever the object that holds it is. True of an array's items.
    bool isRequired = false;
    /// It and everything above it are required.
    bool isAlwaysRequired = false;
    QString description;
    QString format;
    std::optional<SharedJson> defaultValue;
    std::optional<double> minimum;
    std::optional<double> maximum;

    bool accepts(ValueType type) const;
    /// The type, if there is just one beside null. Integer or number is Number.
    std::optional<ValueType> soleType() const;
    /// What a number counts, such as "cents", if the name or the description says. Else empty.
    QString unit() const;
    /// The path joined by dots.
    QString name() const { return path.join(u'.'); }
};

struct ArgumentSchema {
    /// In the schema's order, each followed by those inside it.
    std::vector<Argument> arguments;
    /// The schema is recursive or too large, so its deepest arguments are left out.
    bool isCut = false;

    /// Null if the schema does not name that path.
    const Argument* find(const QStringList& path) const;
};

/// What the `$ref` of `schema` names. Null unless that is inside `root`: nothing is ever fetched.
const Json* referredTo(const Json& schema, const Json& root);

/// Follows `properties`, `items`, local `$ref`, `allOf`, `anyOf` and `oneOf`, with bounded work for any
/// input. What it cannot read, it leaves untyped.
ArgumentSchema readArgumentSchema(const Json& inputSchema);

} // namespace toolsluice
