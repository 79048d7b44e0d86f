#include "core/tool/argument_schema.h"

#include "core/base/text.h"
#include "core/json/json.h"

#include <QHash>
#include <QRegularExpression>
#include <QSet>
#include <QUrl>

#include <algorithm>
#include <array>
#include <deque>
#include <map>

namespace toolsluice {
namespace {

constexpr std::size_t maxSchemaArguments = 2000;
constexpr qsizetype maxArgumentDepth = 8;
constexpr qsizetype maxCombinatorDepth = 32;
constexpr std::size_t maxChoices = 1000;
constexpr qsizetype maxStepsPerArgument = 20'000;
constexpr qsizetype maxStepsPerSchema = 300'000;

using SchemaList = std::vector<const Json*>;

/// What a schema says about one value, once its references and combinators are merged.
struct SchemaShape {
    Argument facts;
    QStringList keys;
    QHash<QString, SchemaList> members;
    QSet<QString> required;
    SchemaList items;
};

std::optional<ValueType> typeNamed(const Json& name) {
    constexpr std::array names{"string", "number", "integer", "boolean", "array", "object", "null"};
    const auto* found = std::ranges::find_if(names, [&](const char* known) { return name == known; });
    return found == names.end() ? std::nullopt : std::optional(ValueType(found - names.begin()));
}

ValueType typeOfChoice(const Json& value) {
    if (value.is_number()) {
        return value.is_number_integer() ? ValueType::Integer : ValueType::Number;
    }
    return typeNamed(value.type_name()).value_or(ValueType::Null);
}

template <typename Value>
void appendIfNew(std::vector<Value>& list, const Value& value) {
    if (std::ranges::find(list, value) == list.end()) {
        list.push_back(value);
    }
}

/// The items of an array, or else the value itself.
SchemaList oneOrMany(const Json& schema, std::string_view key) {
    const Json* value = findMember(schema, key);
    if (!value || !value->is_array()) {
        return value ? SchemaList{value} : SchemaList{};
    }
    SchemaList list;
    for (const Json& item : *value) {
        list.push_back(&item);
    }
    return list;
}

std::optional<double> schemaBound(const Json& schema, std::string_view key) {
    const Json* bound = findMember(schema, key);
    return bound && bound->is_number() ? std::optional(bound->get<double>()) : std::nullopt;
}

Argument ownFacts(const Json& schema) {
    Argument facts{.description = stringMember(schema, "description").value_or(QString()),
                   .format = stringMember(schema, "format").value_or(QString()),
                   .minimum = schemaBound(schema, "minimum"),
                   .maximum = schemaBound(schema, "maximum")};
    if (const Json* value = findMember(schema, "default")) {
        facts.defaultValue = SharedJson(*value);
    }
    for (const Json* name : oneOrMany(schema, "type")) {
        if (const auto type = typeNamed(*name)) {
            appendIfNew(facts.types, *type);
        }
    }
    const bool isTyped = !facts.types.empty();
    const Json* constant = findMember(schema, "const");
    const SchemaList choices = constant ? SchemaList{constant} : oneOrMany(schema, "enum");
    for (const Json* choice : choices) {
        if (!choice->is_null() && choices.size() <= maxChoices) {
            facts.choices.emplace_back(*choice);
        }
        if (!isTyped) {
            appendIfNew(facts.types, typeOfChoice(*choice));
        }
    }
    return facts;
}

bool isOnlyNull(const SchemaShape& shape) {
    return shape.facts.types == std::vector{ValueType::Null};
}

void takeContents(SchemaShape& shape, const SchemaShape& other) {
    for (const QString& key : other.keys) {
        if (!shape.members.contains(key)) {
            shape.keys.append(key);
        }
        const SchemaList added = other.members.value(key);
        SchemaList& schemas = shape.members[key];
        schemas.insert(schemas.end(), added.begin(), added.end());
    }
    shape.items.insert(shape.items.end(), other.items.begin(), other.items.end());
    Argument& facts = shape.facts;
    facts.description = facts.description.isEmpty() ? other.facts.description : facts.description;
    facts.format = facts.format.isEmpty() ? other.facts.format : facts.format;
    facts.defaultValue = facts.defaultValue ? facts.defaultValue : other.facts.defaultValue;
}

/// Combines two schemas that must both hold.
void narrowShape(SchemaShape& shape, const SchemaShape& other) {
    takeContents(shape, other);
    shape.required.unite(other.required);
    Argument& facts = shape.facts;
    facts.types = facts.types.empty() ? other.facts.types : facts.types;
    facts.choices = facts.choices.empty() ? other.facts.choices : facts.choices;
    facts.minimum = facts.minimum ? facts.minimum : other.facts.minimum;
    facts.maximum = facts.maximum ? facts.maximum : other.facts.maximum;
}

/// Combines two schemas of which either may hold.
void widenShape(SchemaShape& shape, const SchemaShape& other) {
    takeContents(shape, other);
    shape.required.intersect(other.required);
    Argument& facts = shape.facts;
    if (other.facts.types.empty()) {
        facts.types.clear();
    } else if (!facts.types.empty()) {
        std::ranges::for_each(other.facts.types, [&](ValueType type) { appendIfNew(facts.types, type); });
    }
    if (other.facts.choices.empty() || facts.choices.size() + other.facts.choices.size() > maxChoices) {
        facts.choices.clear();
    } else if (!facts.choices.empty()) {
        std::ranges::for_each(other.facts.choices, [&](const auto& one) { appendIfNew(facts.choices, one); });
    }
    facts.minimum = facts.minimum == other.facts.minimum ? facts.minimum : std::nullopt;
    facts.maximum = facts.maximum == other.facts.maximum ? facts.maximum : std::nullopt;
}

class SchemaWalk {
public:
    explicit SchemaWalk(const Json& root) : m_root(root) {}

    /// Goes level by level, so that one huge argument cannot crowd out those beside it.
    ArgumentSchema read() {
        m_queue.push_back({.schemas = {&m_root}, .isRequired = true, .isAlwaysRequired = true});
        for (; !m_queue.empty(); m_queue.pop_front()) {
            visit(m_queue.front());
        }
        ArgumentSchema schema{.isCut = m_isCut};
        for (auto& entry : m_found) {
            schema.arguments.push_back(std::move(entry.second));
        }
        return schema;
    }

private:
    struct Place {
        SchemaList schemas;
        QStringList path;
        std::vector<std::size_t> order;
        QSet<const Json*> schemasAbove;
        bool isRequired = false;
        bool isAlwaysRequired = false;
    };

    void visit(const Place& place) {
        m_stepsLeft = std::min(maxStepsPerArgument, maxStepsPerSchema - m_steps);
        m_met.clear();
        SchemaShape shape = anyOf(place.schemas);
        if (shape.facts.types.empty() && (!shape.keys.isEmpty() || !shape.items.empty())) {
            shape.facts.types = {shape.keys.isEmpty() ? ValueType::Array : ValueType::Object};
        }
        enqueueContents(place, shape);
        if (!place.path.isEmpty()) {
            shape.facts.path = place.path;
            shape.facts.isRequired = place.isRequired;
            shape.facts.isAlwaysRequired = place.isAlwaysRequired;
            m_found.emplace(place.order, std::move(shape.facts));
        }
    }

    void enqueueContents(const Place& place, const SchemaShape& shape) {
        const QSet<const Json*> above = place.schemasAbove + m_met;
        const auto enqueue = [&](const QString& key, const SchemaList& schemas, bool isRequired) {
            const bool isRepeat =
                std::ranges::all_of(schemas, [&](const Json* schema) { return above.contains(schema); });
            if (isRepeat || place.path.size() >= maxArgumentDepth || m_places == maxSchemaArguments) {
                m_isCut = true;
                return;
            }
            m_queue.push_back({schemas, place.path + QStringList{key}, place.order, above, isRequired,
                               isRequired && place.isAlwaysRequired});
            m_queue.back().order.push_back(m_places++);
        };
        for (const QString& key : shape.keys) {
            enqueue(key, shape.members.value(key), shape.required.contains(key));
        }
        if (!shape.items.empty() && !place.path.isEmpty()) {
            enqueue(QStringLiteral("*"), shape.items, true);
        }
    }

    SchemaShape anyOf(const SchemaList& schemas) {
        std::optional<SchemaShape> merged;
        bool allowsNull = false;
        for (const Json* schema : schemas) {
            SchemaShape shape = expand(*schema);
            if (isOnlyNull(shape)) {
                allowsNull = true;
            } else if (merged) {
                widenShape(*merged, shape);
            } else {
                merged = std::move(shape);
            }
        }
        SchemaShape shape = std::move(merged).value_or(SchemaShape{});
        if (allowsNull && !shape.facts.types.empty()) {
            appendIfNew(shape.facts.types, ValueType::Null);
        }
        return shape;
    }

    SchemaShape expand(const Json& schema) {
        if (m_stepsLeft <= 0 || m_open.size() >= maxCombinatorDepth || m_open.contains(&schema)) {
            m_isCut = true;
            return {};
        }
        m_open.insert(&schema);
        m_met.insert(&schema);
        SchemaShape shape = ownShape(schema);
        SchemaList parts = oneOrMany(schema, "allOf");
        if (const Json* target = referredTo(schema, m_root)) {
            parts.push_back(target);
        }
        for (const Json* part : parts) {
            narrowShape(shape, expand(*part));
        }
        for (const char* key : {"anyOf", "oneOf"}) {
            const SchemaList options = oneOrMany(schema, key);
            spend(options.size());
            narrowShape(shape, anyOf(options));
        }
        m_open.remove(&schema);
        spend(1 + schema.size() + parts.size() + shape.keys.size() + shape.required.size() +
              shape.items.size() + shape.facts.choices.size());
        return shape;
    }

    static SchemaShape ownShape(const Json& schema) {
        SchemaShape shape{.facts = ownFacts(schema), .items = oneOrMany(schema, "items")};
        std::ranges::copy(oneOrMany(schema, "prefixItems"), std::back_inserter(shape.items));
        std::erase_if(shape.items, [](const Json* item) { return !item->is_object(); });
        if (const Json* properties = findMember(schema, "properties");
            properties && properties->is_object()) {
            for (const auto& property : properties->items()) {
                shape.keys.append(toQString(property.key()));
                shape.members.insert(shape.keys.last(), {&property.value()});
            }
        }
        for (const Json* key : oneOrMany(schema, "required")) {
            if (key->is_string()) {
                shape.required.insert(key->get<QString>());
            }
        }
        return shape;
    }

    void spend(std::size_t steps) {
        m_steps += qsizetype(steps);
        m_stepsLeft -= qsizetype(steps);
    }

    const Json& m_root;
    std::deque<Place> m_queue;
    std::map<std::vector<std::size_t>, Argument> m_found;
    QSet<const Json*> m_open;
    QSet<const Json*> m_met;
    std::size_t m_places = 0;
    qsizetype m_steps = 0;
    qsizetype m_stepsLeft = 0;
    bool m_isCut = false;
};

} // namespace

const Json* referredTo(const Json& schema, const Json& root) {
    const QString reference = stringMember(schema, "$ref").value_or(QString());
    if (reference != u"#" && !reference.startsWith(u"#/")) {
        return nullptr;
    }
    const Json* target = &root;
    const QStringList segments = QUrl::fromPercentEncoding(reference.toUtf8()).split(u'/').mid(1);
    for (const QString& segment : segments) {
        bool isIndex = false;
        const std::size_t index = segment.toUInt(&isIndex);
        if (isIndex && target->is_array() && index < target->size()) {
            target = &target->at(index);
        } else {
            target = findMember(*target, keyOfSegment(segment).toStdString());
        }
        if (!target) {
            break;
        }
    }
    return target;
}

QString Argument::unit() const {
    static const QString units =
        "cents|pence|satoshis|sats|lamports|gwei|wei|micros|dollars|euros|usd|eur|gbp|"
        "milliseconds|ms|seconds|minutes|hours|days|bytes|kb|mb|gb|pixels|percent";
    static const QRegularExpression inName("(?:\\A|[_-]|(?<=[a-z])(?=[A-Z]))(?i)(" + units + ")\\z");
    static const QRegularExpression inText(
        R"((?:\bin (?:the |its |US )?|\()(smallest (?:currency )?unit|minor (?:currency )?units?|)" + units +
            R"()\b)",
        QRegularExpression::CaseInsensitiveOption);
    if (!accepts(ValueType::Number) && !accepts(ValueType::Integer)) {
        return {};
    }
    QString unit = inText.match(description).captured(1).toLower();
    unit = unit.isEmpty() ? inName.match(path.value(path.size() - 1)).captured(1).toLower() : unit;
    if (unit.contains(u"unit")) {
        return "smallest units, such as cents";
    }
    static const QStringList capitals{"usd", "eur", "gbp", "kb", "mb", "gb"};
    return capitals.contains(unit) ? unit.toUpper() : unit;
}

bool Argument::accepts(ValueType type) const {
    const auto has = [this](ValueType one) { return std::ranges::find(types, one) != types.end(); };
    return types.empty() || has(type) || (type == ValueType::Integer && has(ValueType::Number));
}

std::optional<ValueType> Argument::soleType() const {
    std::vector<ValueType> kept = types;
    std::erase(kept, ValueType::Null);
    if (accepts(ValueType::Number)) {
        std::erase(kept, ValueType::Integer);
    }
    return kept.size() == 1 ? std::optional(kept.front()) : std::nullopt;
}

const Argument* ArgumentSchema::find(const QStringList& path) const {
    const auto found = std::ranges::find(arguments, path, &Argument::path);
    return found == arguments.end() ? nullptr : &*found;
}

ArgumentSchema readArgumentSchema(const Json& inputSchema) {
    return SchemaWalk(inputSchema).read();
}

} // namespace toolsluice
