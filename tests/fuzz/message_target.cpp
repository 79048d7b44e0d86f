#include "core/json/json.h"
#include "core/mcp/wire/json_text.h"
#include "core/mcp/wire/message.h"
#include "tests/fuzz/targets.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

#include <algorithm>

// Qt's JSON parser, which shares no code with ours, stands for the server.
namespace toolsluice::fuzz {

namespace {

/// Half of a surrogate pair counts as U+FFFD.
bool isSameText(const QString& ours, const QString& theirs) {
    return ours.toUcs4() == theirs.toUcs4();
}

/// Keeps a leading U+FEFF.
QString wholeText(const std::string& utf8) {
    return QString::fromStdString(' ' + utf8).sliced(1);
}

/// Qt drops a U+FEFF that starts a string, unless it is escaped. Servers keep it, and so do we.
QJsonDocument parsedByQt(const QByteArray& bytes, QJsonParseError* error = nullptr) {
    return QJsonDocument::fromJson(bytes.left(1) + bytes.mid(1).replace("\xEF\xBB\xBF", "\\ufeff"), error);
}

bool isSameValue(const Json& ours, const QJsonValue& theirs);

bool isSameObject(const Json::object_t& ours, const QJsonObject& theirs) {
    const QStringList keys = theirs.keys();
    return std::ssize(ours) == keys.size() && std::all_of(ours.begin(), ours.end(), [&](const auto& member) {
               return std::any_of(keys.begin(), keys.end(), [&](const QString& key) {
                   return isSameText(wholeText(member.first), key) && isSameValue(member.second, theirs[key]);
               });
           });
}

bool isSameValue(const Json& ours, const QJsonValue& theirs) {
    switch (theirs.type()) {
    case QJsonValue::Bool:
        return ours == theirs.toBool();
    case QJsonValue::Double:
        return ours.is_number() && ours.get<double>() == theirs.toDouble();
    case QJsonValue::String:
        return ours.is_string() && isSameText(wholeText(ours.get<std::string>()), theirs.toString());
    case QJsonValue::Array: {
        const QJsonArray items = theirs.toArray();
        return ours.is_array() &&
               std::equal(ours.begin(), ours.end(), items.begin(), items.end(), isSameValue);
    }
    case QJsonValue::Object:
        return ours.is_object() && isSameObject(ours.get_ref<const Json::object_t&>(), theirs.toObject());
    default:
        return ours.is_null();
    }
}

void checkJudgedIsForwarded(const mcp::ClientMessage& message) {
    expect(!message.bytes.contains('\n') && !message.bytes.contains('\r'), "a message is one line");
    QJsonParseError error;
    const QJsonDocument forwarded = parsedByQt(message.bytes, &error);
    // Qt refuses numbers too small for a double, such as 1e-999.
    if (error.error == QJsonParseError::IllegalNumber) {
        return;
    }
    expect(forwarded.isObject(), "the forwarded bytes are a JSON object");
    expect(message.call.has_value() == (forwarded["method"] == "tools/call"), "every tool call is judged");
    if (message.call) {
        const QJsonValue params = forwarded["params"];
        expect(params["name"].isString() && isSameText(message.call->name, params["name"].toString()),
               "the judged tool is the forwarded one");
        const QJsonObject arguments = params["arguments"].toObject();
        expect(isSameValue(*message.call->arguments, arguments),
               "the judged arguments are the forwarded ones");
        expect(parsedByQt(message.call->argumentsJson).object() == arguments,
               "the arguments shown for approval are the forwarded ones");
    }
}

void readAsClientMessage(const QByteArray& bytes) {
    if (const auto message = mcp::parseClientMessage(bytes)) {
        checkJudgedIsForwarded(*message);
    } else {
        expect(parseJson(message.error().id.json()).has_value(), "the id that a refusal echoes is JSON");
    }
}

void readAsServerMessages(const QByteArray& text) {
    for (const mcp::ServerMessage& message : mcp::scanServerMessages(text)) {
        expect(!message.bytes.contains('\n'), "a server's message is one line");
        const mcp::RequestId id(7);
        expect(mcp::idAt(mcp::withId(message.bytes, id), {"id"}) == id, "an id can be replaced");
        if (const auto filtered = mcp::filterToolList(message.bytes, [](const QString&) { return false; })) {
            const auto rest = mcp::filterToolList(filtered->bytes, [](const QString&) { return true; });
            expect(rest && rest->kept == 0, "a hidden tool leaves the list");
        }
    }
}

} // namespace

void fuzzMessage(const QByteArray& input) {
    readAsClientMessage(input);
    for (const QByteArray& item : mcp::splitBatch(input).value_or(std::vector<QByteArray>())) {
        readAsClientMessage(item);
    }
    readAsServerMessages(input);
    mcp::refuseOversized(input.first(input.size() / 2), input.sliced(input.size() / 2));
}

} // namespace toolsluice::fuzz
