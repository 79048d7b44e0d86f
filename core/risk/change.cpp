#include "core/risk/change.h"

#include "core/base/text.h"
#include "core/json/json.h"
#include "core/risk/classify.h"

#include <QCryptographicHash>
#include <QRegularExpression>

#include <algorithm>
#include <cmath>
#include <map>

namespace toolsluice::risk {

namespace {

Json canonicalValue(const Json& value, bool isSet = false);

Json canonicalObject(const Json& object) {
    std::map<std::string_view, const Json*> members;
    for (auto member = object.begin(); member != object.end(); ++member) {
        members[member.key()] = &*member;
    }
    Json sorted = Json::object();
    for (const auto& [key, value] : members) {
        appendMember(sorted, std::string(key), canonicalValue(*value, key == "required" || key == "enum"));
    }
    return sorted;
}

Json canonicalArray(const Json& array, bool isSet) {
    Json::array_t items;
    items.reserve(array.size());
    for (const Json& item : array) {
        items.push_back(canonicalValue(item));
    }
    if (isSet) {
        std::ranges::sort(items, [](const Json& left, const Json& right) {
            return compactJson(left) < compactJson(right);
        });
    }
    return items;
}

Json canonicalValue(const Json& value, bool isSet) {
    if (value.is_object()) {
        return canonicalObject(value);
    }
    if (value.is_array()) {
        return canonicalArray(value, isSet);
    }
    if (value.is_number_float()) {
        constexpr double largestExactInteger = 9e15;
        const auto number = value.get<double>();
        if (std::abs(number) < largestExactInteger && number == std::trunc(number)) {
            return static_cast<qint64>(number);
        }
    }
    return value;
}

Json canonicalDefinition(const Tool& tool) {
    Json definition = canonicalValue(*tool.definition);
    if (definition.is_object()) {
        definition.erase("_meta");
        definition.erase("icons");
    }
    return definition;
}

/// A long run of white space could push the text after it out of sight.
QString withBlanksCounted(const QString& text) {
    static const QRegularExpression blank(R"([ \t\r\n]{24,})");
    QString shown;
    qsizetype copiedTo = 0;
    for (const QRegularExpressionMatch& match : blank.globalMatch(text)) {
        shown += text.mid(copiedTo, match.capturedStart() - copiedTo);
        shown += QString(" <%1 blank characters> ").arg(match.capturedLength());
        copiedTo = match.capturedEnd();
    }
    return shown + text.mid(copiedTo);
}

/// Text goes without quotes, unless it could then be mistaken for `other`, as "1" for 1.
std::optional<QString> shownValue(const Json* value, const Json* other) {
    if (value == nullptr) {
        return std::nullopt;
    }
    const bool isBare = value->is_string() && (other == nullptr || other->is_string());
    const QString text = isBare ? value->get<QString>() : toQString(compactJson(*value));
    return visibleText(withBlanksCounted(text), LineBreaks::Keep);
}

void compareValues(const QString& place, const Json* before, const Json* after,
                   std::vector<Difference>& differences) {
    if (before != nullptr && after != nullptr && compactJson(*before) == compactJson(*after)) {
        return;
    }
    const auto opens = [](const Json* value) { return value == nullptr || value->is_object(); };
    std::map<std::string_view, std::array<const Json*, 2>> members;
    const auto collect = [&](const Json* object, std::size_t side) {
        if (object != nullptr) {
            for (auto member = object->begin(); member != object->end(); ++member) {
                members[member.key()].at(side) = &*member;
            }
        }
    };
    if (opens(before) && opens(after)) {
        collect(before, 0);
        collect(after, 1);
    }
    if (members.empty()) {
        differences.push_back({visibleText(place), shownValue(before, after), shownValue(after, before)});
    }
    for (const auto& [key, sides] : members) {
        const QString name = toQString(std::string(key));
        compareValues(place.isEmpty() ? name : place + '.' + name, sides[0], sides[1], differences);
    }
}

/// Which warning of a kind is found first would otherwise depend on the order of keys.
std::vector<PoisonWarning> stableWarningsOf(Tool tool) {
    tool.definition = SharedJson(canonicalDefinition(tool));
    return findPoison(tool);
}

QString badgeInWords(Category category) {
    return QString("%1 (%2)").arg(nameOf(severityOf(category)), nameOf(category));
}

} // namespace

QByteArray fingerprintOf(const Tool& tool) {
    return QCryptographicHash::hash(compactJson(canonicalDefinition(tool)), QCryptographicHash::Sha256);
}

std::vector<Difference> differencesBetween(const Tool& before, const Tool& after) {
    const Json old = canonicalDefinition(before);
    const Json now = canonicalDefinition(after);
    std::vector<Difference> differences;
    compareValues({}, &old, &now, differences);
    std::stable_partition(differences.begin(), differences.end(),
                          [](const Difference& each) { return each.place == u"description"; });
    return differences;
}

ChangeAssessment assessChange(const std::vector<Tool>& accepted, const Tool& changed) {
    ChangeAssessment change{.changed = classify(changed).category, .newWarnings = stableWarningsOf(changed)};
    for (const Tool& known : accepted) {
        const Category category = classify(known).category;
        if (severityOf(category) >= severityOf(change.accepted)) {
            change.accepted = category;
        }
        for (const PoisonWarning& warning : stableWarningsOf(known)) {
            std::erase(change.newWarnings, warning);
        }
    }
    return change;
}

std::optional<QString> reasonToWithhold(const ChangeAssessment& change, const ChangeTolerance& tolerance) {
    const Category expected =
        std::ranges::max(change.accepted, tolerance.chosenBadge.value_or(change.accepted), {}, severityOf);
    QStringList reasons;
    if (severityOf(change.changed) > severityOf(expected)) {
        reasons << QString("its severity rose from %1 to %2")
                       .arg(badgeInWords(expected), badgeInWords(change.changed));
    }
    if (!change.newWarnings.empty()) {
        reasons << "it gained a poison warning";
    }
    if (reasons.isEmpty() && tolerance.withholdsOnAnyChange) {
        reasons << "this server's tools are withheld on any change";
    }
    return reasons.isEmpty() ? std::nullopt : std::optional(reasons.join(", and "));
}

} // namespace toolsluice::risk
