#include "core/json/json.h"

#include <QCryptographicHash>

namespace toolsluice {

namespace {

QByteArray dumpJson(const Json& value, int indent) {
    return QByteArray::fromStdString(value.dump(indent, ' ', false, Json::error_handler_t::replace));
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

} // namespace toolsluice
