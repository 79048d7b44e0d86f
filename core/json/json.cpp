#include "core/json/json.h"

#include "core/base/text.h"

#include <QCryptographicHash>

#include <unordered_map>

namespace toolsluice {

namespace {

QByteArray dumpJson(const Json& value, int indent) {
    return QByteArray::fromStdString(value.dump(indent, ' ', false, Json::error_handler_t::replace));
}

class TreeBuilder final : public nlohmann::json_sax<Json> {
public:
    explicit TreeBuilder(JsonRules rules) : m_rules(rules) {}

    Result<Json> takeResult() {
        if (!m_problem.isEmpty()) {
            return failure(m_problem);
        }
        return std::move(m_root);
    }

    bool null() override { return add(nullptr); }
    bool boolean(bool value) override { return add(value); }
    bool number_integer(number_integer_t value) override { return add(value); }
    bool number_unsigned(number_unsigned_t value) override { return add(value); }
    bool number_float(number_float_t value, const string_t& /*text*/) override { return add(value); }
    bool string(string_t& value) override { return add(std::move(value)); }
    bool binary(binary_t& /*value*/) override { return refuse("binary values are not JSON"); }
    bool start_object(std::size_t /*size*/) override { return open(); }
    bool start_array(std::size_t /*size*/) override { return open(); }

    bool key(string_t& name) override {
        Container& object = m_open.back();
        const auto [known, isNew] = object.positions.try_emplace(name, object.values.size());
        if (isNew) {
            object.keys.push_back(std::move(name));
        } else if (m_rules.duplicateKeys == DuplicateKeys::Refuse) {
            return refuse(QString("the key \"%1\" appears twice").arg(toQString(name).left(80)));
        } else {
            object.replaced = known->second;
        }
        return true;
    }

    bool end_object() override {
        Container members = close();
        Json::object_t object;
        // Growing would copy every value, since the keys are const.
        object.reserve(members.keys.size());
        for (std::size_t i = 0; i < members.keys.size(); ++i) {
            object.emplace_back(std::move(members.keys[i]), std::move(members.values[i]));
        }
        return add(std::move(object));
    }

    bool end_array() override { return add(close().values); }

    bool parse_error(std::size_t /*offset*/, const std::string& /*token*/,
                     const Json::exception& error) override {
        // The library's text starts with its own id and may end by quoting the input, secrets included.
        const QString reason = toQString(error.what()).section("] ", 1).section("; last read", 0, 0);
        return refuse(reason.left(200));
    }

private:
    struct Container {
        Json::array_t values;
        std::vector<std::string> keys;
        std::unordered_map<std::string, std::size_t> positions;
        std::optional<std::size_t> replaced;
    };

    bool open() {
        if (std::ssize(m_open) >= m_rules.maxDepth) {
            return refuse(QString("it is nested more than %1 levels deep").arg(m_rules.maxDepth));
        }
        m_open.emplace_back();
        return true;
    }

    Container close() {
        Container container = std::move(m_open.back());
        m_open.pop_back();
        return container;
    }

    bool add(Json value) {
        if (m_open.empty()) {
            m_root = std::move(value);
        } else if (const auto position = std::exchange(m_open.back().replaced, std::nullopt)) {
            m_open.back().values[*position] = std::move(value);
        } else {
            m_open.back().values.push_back(std::move(value));
        }
        return true;
    }

    bool refuse(QString problem) {
        m_problem = std::move(problem);
        return false;
    }

    JsonRules m_rules;
    std::vector<Container> m_open;
    Json m_root;
    QString m_problem;
};

constexpr qsizetype escapeLength = 6;

char16_t escapedUnitAt(QByteArrayView text, qsizetype at) {
    const bool isEscape = at + escapeLength <= text.size() && text[at] == '\\' && text[at + 1] == 'u';
    return isEscape ? text.sliced(at + 2, 4).toUShort(nullptr, 16) : 0;
}

/// A copy of `text` with each unpaired surrogate escape as U+FFFD, or null if it has none.
QByteArray withoutLoneSurrogates(QByteArrayView text) {
    QByteArray fixed;
    for (qsizetype at = text.indexOf('\\'); at >= 0; at = text.indexOf('\\', at + 2)) {
        const char16_t unit = escapedUnitAt(text, at);
        if (QChar::isHighSurrogate(unit) && QChar::isLowSurrogate(escapedUnitAt(text, at + escapeLength))) {
            at += escapeLength;
        } else if (QChar::isSurrogate(unit)) {
            if (fixed.isNull()) {
                fixed = text.toByteArray();
            }
            fixed.replace(at, escapeLength, "\\ufffd");
        }
    }
    return fixed;
}

} // namespace

SharedJson::SharedJson() {
    static const auto null = std::make_shared<const Json>();
    m_value = null;
}

SharedJson::SharedJson(Json value) : m_value(std::make_shared<const Json>(std::move(value))) {}

bool SharedJson::operator==(const SharedJson& other) const {
    // By text, because Json's own comparison rounds a large integer to meet a double.
    return m_value == other.m_value || compactJson(*m_value) == compactJson(*other.m_value);
}

QByteArray compactJson(const Json& value) {
    return dumpJson(value, -1);
}

QByteArray prettyJson(const Json& value) {
    return dumpJson(value, 2);
}

QByteArray digestOfJson(const Json& value) {
    // nlohmann::json sorts keys.
    return QCryptographicHash::hash(QByteArray::fromStdString(nlohmann::json(value).dump()),
                                    QCryptographicHash::Sha256);
}

const Json* findMember(const Json& object, std::string_view key) {
    if (!object.is_object()) {
        return nullptr;
    }
    for (const auto& [name, value] : object.get_ref<const Json::object_t&>()) {
        if (name == key) {
            return &value;
        }
    }
    return nullptr;
}

std::optional<QString> stringMember(const Json& object, std::string_view key) {
    const Json* value = findMember(object, key);
    return value && value->is_string() ? std::optional(value->get<QString>()) : std::nullopt;
}

std::optional<bool> boolMember(const Json& object, std::string_view key) {
    const Json* value = findMember(object, key);
    return value && value->is_boolean() ? std::optional(value->get<bool>()) : std::nullopt;
}

void appendMember(Json& object, std::string key, Json value) {
    object.get_ref<Json::object_t&>().emplace_back(std::move(key), std::move(value));
}

QString pointerSegment(QString key) {
    return key.replace('~', "~0").replace('/', "~1");
}

QString keyOfSegment(QString segment) {
    return segment.replace("~1", "/").replace("~0", "~");
}

Result<Json> parseJson(QByteArrayView text, JsonRules rules) {
    // The library's words for this differ between its versions.
    if (text.isEmpty()) {
        return failure("it is empty");
    }
    if (text.contains('\0')) {
        return failure("it holds a NUL byte");
    }
    const QByteArray fixed = withoutLoneSurrogates(text);
    if (!fixed.isNull()) {
        text = fixed;
    }
    TreeBuilder builder(rules);
    Json::sax_parse(text.begin(), text.end(), &builder);
    return builder.takeResult();
}

} // namespace toolsluice
