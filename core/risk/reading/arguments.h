#pragma once

#include "core/json/json_fwd.h"
#include "core/risk/reading/sense.h"

#include <QStringList>

#include <vector>

namespace toolsluice::risk {

/// One property of an input schema.
struct Argument {
    QString name;
    QString description;
    /// The strings of its `enum` or `const`, also through `$ref`, `anyOf` and the like.
    QStringList choices;
    /// Those of the last word of its name.
    Senses senses;
    bool isFreeText = false;
    bool isRequired = false;
};

/// The schema's properties, and those of the objects just below them.
std::vector<Argument> argumentsOf(const Json& schema);

} // namespace toolsluice::risk
