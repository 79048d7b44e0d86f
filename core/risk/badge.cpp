#include "core/risk/badge.h"

namespace toolsluice::risk {

namespace {

struct CategoryFacts {
    const char* name;
    Severity severity;
    const char* meaning;
};

const CategoryFacts& factsOf(Category category) {
    static constexpr std::array<CategoryFacts, categories.size()> facts{{
        {"Read", Severity::Low, "Returns information and changes nothing."},
        {"Write", Severity::Medium, "Creates or changes data, or sends messages."},
        {"Execute", Severity::High, "Runs code, commands or jobs, or acts in a browser or on a device."},
        {"Destructive", Severity::Critical, "Deletes, overwrites or terminates something for good."},
        {"Financial", Severity::Critical, "Moves or commits money."},
        {"Other", Severity::Low, "Its definition does not say what it does."},
    }};
    return facts.at(static_cast<std::size_t>(category));
}

template <typename Enum, std::size_t Count>
std::optional<Enum> findByName(const std::array<Enum, Count>& values, QStringView name) {
    for (const Enum value : values) {
        if (name.trimmed().compare(nameOf(value), Qt::CaseInsensitive) == 0) {
            return value;
        }
    }
    return std::nullopt;
}

} // namespace

Severity severityOf(Category category) {
    return factsOf(category).severity;
}

QString nameOf(Category category) {
    return factsOf(category).name;
}

QString nameOf(Severity severity) {
    constexpr std::array names{"Low", "Medium", "High", "Critical"};
    return names.at(static_cast<std::size_t>(severity));
}

std::optional<Category> parseCategory(QStringView name) {
    return findByName(categories, name);
}

std::optional<Severity> parseSeverity(QStringView name) {
    return findByName(severities, name);
}

QString meaningOf(Category category) {
    return factsOf(category).meaning;
}

} // namespace toolsluice::risk
