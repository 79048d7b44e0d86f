#pragma once

#include "core/mcp/wire/request_id.h"

#include <QString>

#include <functional>
#include <initializer_list>
#include <string_view>

// Reads and edits JSON as text: every byte that an edit does not concern stays as it was.

namespace toolsluice::mcp {

/// Keys from the top down, such as {"params", "_meta", "progressToken"}.
using JsonPath = std::initializer_list<std::string_view>;

/// The text of the value at `path`, as a view into `json`. Of duplicate keys the last counts.
std::optional<QByteArrayView> valueAt(QByteArrayView json, JsonPath path);
std::optional<QString> stringAt(QByteArrayView json, JsonPath path);
std::optional<RequestId> idAt(QByteArrayView json, JsonPath path);

/// `text` as a JSON string.
QByteArray quotedJson(const QString& text);

/// Sets the value at `path` to the JSON text `value`, adding the member and any objects on the way to it.
/// Unchanged if something on the way is not an object.
QByteArray withValueAt(const QByteArray& json, JsonPath path, QByteArrayView value);
QByteArray withId(const QByteArray& message, const RequestId& id);

struct FilteredToolList {
    QByteArray bytes;
    qsizetype kept = 0;
    qsizetype removed = 0;
};

/// Keeps the entries of a `tools/list` response whose name `keeps` accepts; one with no readable name goes.
/// Where keys repeat, every reading is filtered. A response with no list is unchanged. Nothing if the list
/// cannot be read to its end, since the rest could hold any tool.
std::optional<FilteredToolList> filterToolList(const QByteArray& response,
                                               const std::function<bool(const QString&)>& keeps);

} // namespace toolsluice::mcp
