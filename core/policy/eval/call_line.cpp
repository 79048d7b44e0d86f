#include "core/policy/eval/call_line.h"

#include "core/base/text.h"
#include "core/effects/call_reader.h"
#include "core/json/json.h"
#include "core/policy/format/field.h"

#include <algorithm>
#include <cmath>

namespace toolsluice::policy {

namespace {

/// The log writes null for what a row lacks.
Field unlessNull(const Field& line, const char* key) {
    const Field field = line.optional(key);
    return field && field.value()->is_null() ? field.emptied() : field;
}

std::optional<QString> readLabel(const Field& field) {
    return field && field.value()->is_number_integer() ? toQString(compactJson(*field.value()))
                                                       : field.text();
}

std::optional<Instant> readInstant(const Field& field) {
    constexpr double latest = 1e12;
    const std::optional<double> seconds = field.number();
    if (!seconds) {
        return std::nullopt;
    }
    if (*seconds > latest) {
        field.error("This is too large for a time in seconds. Is it in milliseconds?");
    }
    return Instant(Duration(std::llround(std::clamp(*seconds, 0.0, latest) * 1e6)));
}

std::optional<Expectation> readExpectation(const Field& line) {
    const auto verdict = unlessNull(line, "expect").oneOf({"allow", "deny", "ask", "unknown"});
    if (!verdict) {
        return std::nullopt;
    }
    Expectation expectation{static_cast<Verdict>(*verdict), std::nullopt};
    if (line.optional("rule")) {
        expectation.rule = unlessNull(line, "rule").text().value_or(QString());
    }
    return expectation;
}

/// A code fence counts as a comment, because it comes along when calls are copied from a web page.
bool isBlankOrComment(QStringView line) {
    const QStringView text = line.trimmed();
    return text.isEmpty() || text.startsWith('#') || text.startsWith(u"//") || text.startsWith(u"```");
}

/// A pointer may start at the arguments, or at the line.
QStringList readRedacted(const Field& field) {
    QStringList pointers;
    field.forEachItem([&](const Field& item) {
        const QString pointer = item.text().value_or(QString());
        pointers << pointer;
        if (const QString prefix = "/arguments"; (pointer + '/').startsWith(prefix + '/')) {
            pointers << pointer.mid(prefix.size());
        }
    });
    return pointers;
}

} // namespace

Result<std::optional<CallLine>> readCallLine(QStringView text) {
    if (isBlankOrComment(text)) {
        return std::nullopt;
    }
    if (text.trimmed().startsWith('[')) {
        return failure("Each line must be one JSON object. To turn a list into lines, use: jq -c '.[]'");
    }
    const Result<Json> json = parseJson(text.trimmed().toUtf8());
    if (!json || !json->is_object()) {
        const QString cause =
            json ? QString() : QString(" (%1)").arg(QString(json.error().message).remove("line 1, "));
        return failure(QString("Each line must be one JSON object%1.").arg(cause));
    }
    Diagnostics diagnostics;
    const Field line(&*json, {}, diagnostics);
    const Field tool = unlessNull(line, "tool");
    if (!tool) {
        return std::nullopt;
    }
    const Field arguments = unlessNull(line, "arguments");
    CallLine call{.tool = tool.text().value_or(QString()),
                  .arguments = arguments ? std::optional(SharedJson(*arguments.value())) : std::nullopt,
                  .at = readInstant(unlessNull(line, "at")),
                  .caller = {readLabel(unlessNull(line, "grant")).value_or("default"),
                             readLabel(unlessNull(line, "session")).value_or(QString())},
                  .redacted = readRedacted(unlessNull(line, "redacted")),
                  .expectation = readExpectation(line),
                  .cwd = stringMember(*json, "cwd").value_or(QString())};
    if (!diagnostics.errors.empty()) {
        return failure(diagnostics.errors.front().text());
    }
    return call;
}

effects::Environment environmentOf(const CallLine& call, const effects::Environment& around) {
    if (call.environment) {
        return *call.environment;
    }
    const QString folder = effects::withPortableStart(call.cwd);
    if (around.syntax.isWindows() || effects::windowsRootOf(folder).isEmpty()) {
        return effects::startedIn(around, call.cwd.isEmpty() ? folder : effects::lexicalPath(folder));
    }
    // So that a team can check its policy for Windows anywhere.
    const bool isInHome = folder.section('/', 1, 1).compare(u"Users", Qt::CaseInsensitive) == 0;
    return effects::startedIn(
        {.syntax = effects::usualSyntaxOf(System::Windows),
         .home = isInHome ? effects::normalPath(folder.section('/', 0, 2), System::Windows) : QString()},
        folder);
}

effects::Effects effectsOf(const CallLine& call, const effects::ToolRoles& roles) {
    if (!call.isResourceRead) {
        return effects::readEffects(call.tool, call.argumentsOrNull(), roles, environmentOf(call),
                                    call.redacted);
    }
    if (!call.redacted.isEmpty() || !call.arguments) {
        return {{.kind = effects::EffectKind::Read, .isRedacted = true, .argument = "/uri"},
                {.kind = effects::EffectKind::Host, .isRedacted = true, .argument = "/uri"}};
    }
    return effects::readResourceEffects(**call.arguments, environmentOf(call));
}

Decision evaluate(const Layers& layers, const CallLine& call, EvaluationContext context) {
    context.caller = call.caller;
    context.redacted = call.redacted;
    if (!call.isResourceRead) {
        return layers.evaluate(call.tool, call.argumentsOrNull(), context);
    }
    if (!call.arguments || (!call.redacted.isEmpty() && layers.allowsResources())) {
        return layers.evaluateEffects(effectsOf(call, {}), context);
    }
    return layers.evaluateFetch(Fetch::Resource, **call.arguments, context);
}

Decision DryRun::judge(const CallLine& call) {
    m_now = std::max(m_now, call.at.value_or(m_now));
    Decision decision =
        evaluate(m_layers, call,
                 {.now = m_now, .totals = &m_totals, .environment = environmentOf(call, m_environment)});
    m_totals.charge(decision.charges, m_now);
    return decision;
}

} // namespace toolsluice::policy
