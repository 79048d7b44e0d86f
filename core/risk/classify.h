#pragma once

#include "core/risk/badge.h"
#include "core/tool/tool.h"

#include <QMap>
#include <QStringList>

namespace toolsluice::risk {

struct Assessment {
    Category category = Category::Other;
    /// Never empty, the strongest first. Plain-text sentences that quote the deciding words of the
    /// definition.
    QStringList reasons;

    bool operator==(const Assessment&) const = default;
};

/// Judges a tool by its name, description, schema and annotations. Safe on any thread.
Assessment classify(const Tool& tool);

/// The badges that the user chose on one server, by tool name.
using BadgeOverrides = QMap<QString, Category>;

std::optional<Category> chosenBadge(const BadgeOverrides& overrides, const QString& tool);

/// `assessment` with the badge that the user chose, if any, and a first reason that says so.
Assessment overruled(Assessment assessment, std::optional<Category> chosen);

} // namespace toolsluice::risk
