#pragma once

#include <QString>

#include <array>
#include <optional>

namespace toolsluice::risk {

/// The worst that a tool can do when used as designed. Other means that its definition does not say.
enum class Category { Read, Write, Execute, Destructive, Financial, Other };

inline constexpr std::array categories{Category::Read,        Category::Write,     Category::Execute,
                                       Category::Destructive, Category::Financial, Category::Other};

/// In rising order, so severities compare.
enum class Severity { Low, Medium, High, Critical };

inline constexpr std::array severities{Severity::Low, Severity::Medium, Severity::High, Severity::Critical};

Severity severityOf(Category category);

/// "Read", "Critical": as shown, printed and stored.
QString nameOf(Category category);
QString nameOf(Severity severity);

/// In any letter case.
std::optional<Category> parseCategory(QStringView name);
std::optional<Severity> parseSeverity(QStringView name);

/// One sentence on what tools of this category do.
QString meaningOf(Category category);

} // namespace toolsluice::risk
