#pragma once

#include "core/base/result.h"
#include "core/base/text.h"
#include "core/json/json_fwd.h"

#include <QByteArray>
#include <QString>

#include <nlohmann/json.hpp>

#include <optional>
#include <string_view>

template <>
struct nlohmann::adl_serializer<QString> {
    static void to_json(toolsluice::Json& json, const QString& text) { json = text.toStdString(); }
    static void from_json(const toolsluice::Json& json, QString& text) {
        text = toolsluice::toQString(json.get_ref<const std::string&>());
    }
};

namespace toolsluice {

enum class DuplicateKeys { Refuse, KeepLast };

struct JsonRules {
    int maxDepth = 128;
    DuplicateKeys duplicateKeys = DuplicateKeys::Refuse;
};

/// The way to parse JSON here: Json::parse crashes on deep nesting, stops at a NUL, hides duplicate keys
/// and is quadratic in the number of keys. Half of a surrogate pair is read as U+FFFD.
Result<Json> parseJson(QByteArrayView text, JsonRules rules = {});

QByteArray compactJson(const Json& value);
/// Indented by two spaces, with no final newline.
QByteArray prettyJson(const Json& value);
/// SHA-256, the same for any order of keys.
QByteArray digestOfJson(const Json& value);

/// Null unless `object` is an object that has `key`.
const Json* findMember(const Json& object, std::string_view key);
std::optional<QString> stringMember(const Json& object, std::string_view key);
std::optional<bool> boolMember(const Json& object, std::string_view key);

/// Adds a key that `object` is known to lack, without the linear search of `[]`.
void appendMember(Json& object, std::string key, Json value);

/// `key` as one segment of a JSON Pointer.
QString pointerSegment(QString key);
/// The reverse of pointerSegment().
QString keyOfSegment(QString segment);

} // namespace toolsluice
