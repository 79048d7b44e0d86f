#include "core/store/log/log_row.h"

#include "core/json/json.h"

#include <QDateTime>
#include <QTimeZone>

namespace toolsluice::store {

namespace {

Json textOrNull(const QString& text) {
    return text.isEmpty() ? Json() : Json(text);
}

} // namespace

QString nameOf(Outcome outcome) {
    switch (outcome) {
    case Outcome::Pending:
        return "pending";
    case Outcome::NotSent:
        return "not_sent";
    case Outcome::Succeeded:
        return "succeeded";
    case Outcome::ToolError:
        return "tool_error";
    case Outcome::Failed:
        return "failed";
    case Outcome::Cancelled:
        return "cancelled";
    case Outcome::InputRequired:
        return "input_required";
    case Outcome::TaskStarted:
        return "task_started";
    case Outcome::LeftToClient:
        return "left_to_client";
    case Outcome::Withheld:
        return "withheld";
    }
    return "unknown";
}

QString nameOf(Approval approval) {
    static const QStringList names{"",       "waiting", "approved",  "approved_earlier",
                                   "denied", "expired", "withdrawn", "unanswered"};
    return names.value(static_cast<qsizetype>(approval));
}

Json hitCountsJson(const detect::HitCounts& counts) {
    Json object = Json::object();
    for (const auto& [kind, count] : counts) {
        object[kind.toStdString()] = count;
    }
    return object;
}

detect::HitCounts parseHitCounts(const QString& json) {
    detect::HitCounts counts;
    const Json object = json.isEmpty() ? Json() : parseJson(json.toUtf8()).value_or(Json());
    for (const auto& member : object.items()) {
        if (member.value().is_number_integer()) {
            counts[QString::fromStdString(member.key())] = member.value().get<qint64>();
        }
    }
    return counts;
}

Json toJson(const LogRow& row) {
    const Duration sinceEpoch = row.time.time_since_epoch();
    const qint64 milliseconds = std::chrono::floor<std::chrono::milliseconds>(sinceEpoch).count();
    return Json{
        {"id", row.id},
        {"time",
         QDateTime::fromMSecsSinceEpoch(milliseconds, QTimeZone::utc()).toUTC().toString(Qt::ISODateWithMs)},
        {"at", std::chrono::duration<double>(sinceEpoch).count()},
        {"server", row.server},
        {"grant", row.grant},
        {"session", row.session},
        {"method", row.method},
        {"tool", textOrNull(row.tool)},
        {"arguments", parseJson(row.arguments).value_or(Json())},
        {"redacted", row.redacted},
        {"decision", policy::nameOf(row.verdict)},
        {"rule", textOrNull(row.rule)},
        {"message", textOrNull(row.message)},
        {"approval", textOrNull(nameOf(row.approval))},
        {"not_enforced", row.unenforcedVerdict ? Json(policy::nameOf(*row.unenforcedVerdict)) : Json()},
        {"failed_argument", textOrNull(row.failedArgument)},
        {"policy", textOrNull(row.policyPath)},
        {"policy_version", row.policyVersion > 0 ? Json(row.policyVersion) : Json()},
        {"outcome", nameOf(row.outcome)},
        {"duration_ms",
         row.duration ? Json(std::chrono::duration<double, std::milli>(*row.duration).count()) : Json()},
        {"effect",
         row.effect ? Json{{"kind", nameOf(row.effect->kind)}, {"text", row.effect->text}} : Json()},
        {"cwd", textOrNull(row.project)},
        {"error", textOrNull(row.error)},
        {"masked", row.masked.empty() ? Json() : hitCountsJson(row.masked)}};
}

QByteArray asciiJsonLine(const Json& line) {
    return QByteArray::fromStdString(line.dump(-1, ' ', true, Json::error_handler_t::replace));
}

QByteArray toJsonLine(const LogRow& row) {
    return asciiJsonLine(toJson(row));
}

} // namespace toolsluice::store
