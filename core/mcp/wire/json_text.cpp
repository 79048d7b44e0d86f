#include "core/mcp/wire/json_text.h"

#include "core/json/json.h"
#include "core/json/json_scanner.h"

#include <span>

namespace toolsluice::mcp {

namespace {

using Keys = std::span<const std::string_view>;

std::optional<QByteArrayView> findValue(JsonScanner& scanner, Keys keys) {
    if (keys.empty() || !scanner.enterObject()) {
        const QByteArrayView value = scanner.skipValue();
        return keys.empty() && !value.isEmpty() ? std::optional(value) : std::nullopt;
    }
    std::optional<QByteArrayView> found;
    while (scanner.nextMember()) {
        if (scanner.keyIs(keys.front())) {
            found = findValue(scanner, keys.subspan(1));
        } else {
            scanner.skipValue();
        }
    }
    return found;
}

/// `"a":{"b":value}` for the keys a and b.
QByteArray nestedMember(Keys keys, QByteArrayView value) {
    const QByteArray inner =
        keys.size() == 1 ? value.toByteArray() : '{' + nestedMember(keys.subspan(1), value) + '}';
    return compactJson(Json(keys.front())) + ':' + inner;
}

QByteArray spliced(const QByteArray& json, QByteArrayView part, QByteArrayView replacement) {
    const qsizetype start = part.data() - json.constData();
    QByteArray edited;
    edited.reserve(json.size() - part.size() + replacement.size());
    edited.append(json.constData(), start).append(replacement).append(QByteArrayView(part.end(), json.end()));
    return edited;
}

QByteArray setWithin(const QByteArray& json, QByteArrayView object, Keys keys, QByteArrayView value) {
    JsonScanner scanner(object);
    if (!scanner.enterObject()) {
        return json;
    }
    QByteArrayView last;
    QByteArrayView match;
    while (scanner.nextMember()) {
        last = scanner.skipValue();
        match = scanner.keyIs(keys.front()) ? last : match;
    }
    if (scanner.hasFailed()) {
        return json;
    }
    if (!match.isEmpty()) {
        return keys.size() == 1 ? spliced(json, match, value)
                                : setWithin(json, match, keys.subspan(1), value);
    }
    if (last.isEmpty()) {
        return spliced(json, object.sliced(object.indexOf('{') + 1, 0), nestedMember(keys, value));
    }
    return spliced(json, last.last(0), ',' + nestedMember(keys, value));
}

class ToolListFilter {
public:
    ToolListFilter(const QByteArray& response, const std::function<bool(const QString&)>& keeps)
        : m_response(response), m_keeps(keeps), m_scanner(withoutBom(QByteArrayView(response))),
          m_copiedTo(response.constData()) {}

    std::optional<FilteredToolList> run() {
        forEachMemberNamed("result", [this] { forEachMemberNamed("tools", [this] { filterEntries(); }); });
        if (m_scanner.hasFailed()) {
            return std::nullopt;
        }
        if (m_list.removed == 0) {
            m_list.bytes = m_response;
        } else {
            drop(m_response.end(), m_response.end());
        }
        return m_list;
    }

private:
    void forEachMemberNamed(std::string_view key, const std::function<void()>& visit) {
        if (!m_scanner.enterObject()) {
            m_scanner.skipValue();
            return;
        }
        while (m_scanner.nextMember()) {
            if (m_scanner.keyIs(key)) {
                visit();
            } else {
                m_scanner.skipValue();
            }
        }
    }

    void filterEntries() {
        if (!m_scanner.enterArray()) {
            m_scanner.skipValue();
            return;
        }
        const char* previousEnd = nullptr;
        bool hasKeptOne = false;
        while (m_scanner.nextItem()) {
            const QByteArrayView entry = m_scanner.skipValue();
            if (entry.isEmpty()) {
                return;
            }
            if (isKept(entry)) {
                if (previousEnd && !hasKeptOne) {
                    drop(previousEnd, entry.begin());
                }
                hasKeptOne = true;
                ++m_list.kept;
            } else {
                drop(previousEnd ? previousEnd : entry.begin(), entry.end());
                ++m_list.removed;
            }
            previousEnd = entry.end();
        }
    }

    bool isKept(QByteArrayView entry) const {
        JsonScanner scanner(entry);
        if (!scanner.enterObject()) {
            return false;
        }
        bool hasName = false;
        while (scanner.nextMember()) {
            const QByteArrayView value = scanner.skipValue();
            if (scanner.keyIs("name")) {
                const auto name = decodeJsonString(value);
                if (!name || !m_keeps(*name)) {
                    return false;
                }
                hasName = true;
            }
        }
        return hasName && !scanner.hasFailed();
    }

    void drop(const char* from, const char* to) {
        m_list.bytes.append(m_copiedTo, from - m_copiedTo);
        m_copiedTo = to;
    }

    const QByteArray& m_response;
    const std::function<bool(const QString&)>& m_keeps;
    JsonScanner m_scanner;
    const char* m_copiedTo;
    FilteredToolList m_list;
};

} // namespace

std::optional<QByteArrayView> valueAt(QByteArrayView json, JsonPath path) {
    JsonScanner scanner(json);
    return findValue(scanner, path);
}

std::optional<QString> stringAt(QByteArrayView json, JsonPath path) {
    return decodeJsonString(valueAt(json, path).value_or(QByteArrayView()));
}

std::optional<RequestId> idAt(QByteArrayView json, JsonPath path) {
    return RequestId::fromJson(valueAt(json, path).value_or(QByteArrayView()));
}

QByteArray quotedJson(const QString& text) {
    return compactJson(Json(text));
}

QByteArray withValueAt(const QByteArray& json, JsonPath path, QByteArrayView value) {
    return path.size() == 0 ? value.toByteArray() : setWithin(json, json, path, value);
}

QByteArray withId(const QByteArray& message, const RequestId& id) {
    return withValueAt(message, {"id"}, id.json());
}

std::optional<FilteredToolList> filterToolList(const QByteArray& response,
                                               const std::function<bool(const QString&)>& keeps) {
    return ToolListFilter(response, keeps).run();
}

} // namespace toolsluice::mcp
