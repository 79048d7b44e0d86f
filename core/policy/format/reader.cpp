#include "core/policy/format/reader.h"

#include "core/base/text.h"
#include "core/json/json.h"
#include "core/policy/format/field.h"
#include "core/policy/format/guardrail_format.h"
#include "core/policy/format/result_format.h"
#include "core/policy/format/sandbox_format.h"
#include "core/policy/model/amount.h"
#include "core/policy/model/edit.h"
#include "core/policy/model/names.h"
#include "core/policy/model/values.h"
#include "core/policy/operators/operator.h"

#include <QRegularExpression>

#include <algorithm>
#include <cmath>

namespace toolsluice::policy {

namespace {

Permission readPermission(const Field& field, LetterCase letterCase) {
    return field.oneOf(std::array{Permission::Allow, Permission::Deny}, letterCase)
        .value_or(Permission::Allow);
}

std::optional<ArgumentPath> readPath(const Field& field) {
    const std::optional<QString> text = field.text();
    if (!text) {
        return std::nullopt;
    }
    const Result<ArgumentPath> path = parsePath(*text);
    if (!path) {
        field.error(path.error().message);
        return std::nullopt;
    }
    return *path;
}

Condition readCondition(const Field& field) {
    if (!field.isObjectOf({"path", "op", "value"})) {
        return {};
    }
    const std::optional<ArgumentPath> path = readPath(field.required("path"));
    const std::optional<Operator> op = field.required("op").oneOf(allOperators);
    const Field operand = field.required("value");
    if (!op || !operand) {
        return {};
    }
    Condition condition{path.value_or(ArgumentPath()), *op, SharedJson(*operand.value())};
    if (const Result<Predicate> predicate = Predicate::compile(condition); !predicate) {
        operand.error(predicate.error().message);
    }
    return condition;
}

Rule readRule(const Field& field) {
    Rule rule;
    if (field.isObjectOf({"conditions", "on_deny"})) {
        field.required("conditions").forEachItem([&](const Field& item) {
            rule.conditions.push_back(readCondition(item));
        });
        rule.onDeny = field.optional("on_deny").text();
    }
    return rule;
}

Duration readWindow(const Field& field) {
    if (!field || field.value()->is_string()) {
        return namedWindows.at(field.oneOf({"minute", "hour", "day"}).value_or(0));
    }
    if (!field.value()->is_number()) {
        field.wrongType("minute, hour, day or a number of seconds");
        return {};
    }
    const double seconds = field.value()->get<double>();
    if (seconds <= 0) {
        field.error("A window must be a positive number of seconds.");
        return {};
    }
    // The cap of over 3,000 years changes no decision, and keeps a Duration from overflowing.
    constexpr double longest = 1e11;
    const Amount exact = Amount::ofCost(std::min(seconds, longest));
    return std::chrono::seconds(exact.units()) + std::chrono::microseconds(exact.millionths());
}

double readMaximum(const Field& field) {
    const std::optional<double> max = field.number();
    if (!max) {
        return 0;
    }
    if (*max < 0) {
        field.error(R"("max" cannot be negative.)");
    }
    // An integer too large for a double must not be rounded up.
    return std::is_gt(compareNumbers(*max, *field.value())) ? std::nextafter(*max, 0.0) : *max;
}

void readCost(const Field& field, Limit& limit) {
    const Field increment = field.optional("increment");
    const Field incrementFrom = field.optional("increment_from");
    limit.increment = increment.number();
    limit.incrementFrom = readPath(incrementFrom);
    if (limit.increment.value_or(1) <= 0) {
        increment.error(R"("increment" must be positive.)");
    }
    if (increment && incrementFrom) {
        increment.error(R"("increment" cannot stand beside "increment_from". Keep one of them.)");
    }
    if (limit.incrementFrom && limit.incrementFrom->hasWildcard()) {
        incrementFrom.error(R"("increment_from" must name one number, so its path cannot hold "*" or "**".)");
    }
}

Limit readLimit(const Field& field) {
    Limit limit;
    if (!field.isObjectOf({"counter", "window", "max", "scope", "increment", "increment_from", "on_deny"})) {
        return limit;
    }
    const Field counter = field.required("counter");
    const std::optional<QString> name = counter.text();
    if (name && name->isEmpty()) {
        counter.error(R"("counter" cannot be empty.)");
    }
    limit.counter = name.value_or(QString());
    limit.window = readWindow(field.required("window"));
    limit.max = readMaximum(field.required("max"));
    limit.scope = field.optional("scope").oneOf(allScopes).value_or(Scope::Grant);
    readCost(field, limit);
    limit.onDeny = field.optional("on_deny").text();
    return limit;
}

QStringList checkKeys() {
    return {"require", "deny_if", "ask_unless", "ask_if", "limits"};
}

RuleSet readChecks(const Field& field) {
    RuleSet checks;
    for (const RuleKind kind : ruleKinds) {
        field.optional(qPrintable(nameOf(kind))).forEachItem([&](const Field& item) {
            checks.rules(kind).push_back(readRule(item));
        });
    }
    field.optional("limits").forEachItem(
        [&](const Field& item) { checks.limits.push_back(readLimit(item)); });
    return checks;
}

/// "10/minute"
Rate readRateText(const Field& field) {
    const QStringList parts = field.value()->get<QString>().split('/');
    const Result<Json> max = parseJson(parts.first().toUtf8());
    if (parts.size() != 2 || !max || !max->is_number()) {
        field.error(R"(Write a rate limit like "10/minute".)");
        return {};
    }
    const Json window = parseJson(parts.last().toUtf8()).value_or(Json(parts.last().trimmed()));
    return {readMaximum(field.holding(*max)), readWindow(field.holding(window))};
}

void readRateShorthand(const Field& field, ToolEntry& entry) {
    if (!field) {
        return;
    }
    Rate rate;
    if (field.value()->is_string()) {
        rate = readRateText(field);
    } else if (field.isObjectOf({"max", "window"})) {
        rate = {readMaximum(field.required("max")), readWindow(field.required("window"))};
    }
    entry.checks.limits.push_back(rateLimit(entry.name, rate));
    field.note(
        R"("rate_limit" was read as a limit with scope "grant", so all of a client's sessions share it. )"
        R"(To count each session apart, use the scope "session".)");
}

void readActionShorthand(const Field& tool, RuleSet& checks) {
    const Field action = tool.optional("action");
    const Field reason = tool.optional("reason");
    if (reason && !action) {
        reason.error(R"("reason" needs an "action" beside it. A rule's message is its "on_deny".)");
    }
    const Rule always{{}, reason.text()};
    constexpr std::array<std::optional<RuleKind>, 3> kinds{std::nullopt, RuleKind::DenyIf, RuleKind::AskIf};
    if (const auto kind = kinds.at(action.oneOf({"allow", "deny", "require_approval"}).value_or(0))) {
        checks.rules(*kind).insert(checks.rules(*kind).begin(), always);
        action.note(QString(R"("action" was read as a rule in "%1" with no conditions.)").arg(nameOf(*kind)));
    }
}

ToolEntry readToolEntry(const QString& name, const Field& field) {
    static const QStringList keys = checkKeys() << "rate_limit"
                                                << "action"
                                                << "reason";
    if (name == "*") {
        field.error(
            R"(Tool names match exactly, so "*" is not one. Put checks for every tool under "all_tools".)");
    }
    if (!field.isObjectOf(keys)) {
        return {};
    }
    ToolEntry entry{name, readChecks(field)};
    readRateShorthand(field.optional("rate_limit"), entry);
    readActionShorthand(field, entry.checks);
    return entry;
}

void checkVersion(const Field& field) {
    if (field && *field.value() != "1" && *field.value() != "1+ext" && *field.value() != 1) {
        field.error(R"(Unknown version. Use "1" or "1+ext".)");
    }
}

/// Where a member of the document belongs, if it was copied from deeper inside another.
std::optional<QString> properPlaceOf(const QString& key, const Json& value) {
    const auto holdsAny = [&](const QStringList& names) {
        return std::ranges::any_of(names,
                                   [&](const QString& name) { return findMember(value, qPrintable(name)); });
    };
    if (namesOf(guardrailKinds).contains(key) && holdsAny(namesOf(allAnswers) << "otherwise")) {
        return R"(This is a guardrail. Put it under "guardrails".)";
    }
    if (holdsAny(checkKeys() << "rate_limit"
                             << "action")) {
        return R"(These are the rules of a tool. Put them under "tools", as in )"
               R"({"version": "1", "default": "deny", "tools": {…}}.)";
    }
    if (const std::optional<QString> section = sectionWithKey(key)) {
        return QString(R"(Put this under "%1", as in "%1": {"%2": …}.)").arg(*section, key);
    }
    if (checkKeys().contains(key)) {
        return R"(Put this under a tool's name in "tools", or under "all_tools".)";
    }
    return std::nullopt;
}

QStringList reportMisplacedKeys(const Field& root, const QStringList& keys) {
    constexpr qsizetype maxReported = 200;
    QStringList misplaced;
    if (!root.value()->is_object()) {
        return misplaced;
    }
    root.forEachMember([&](const QString& key, const Field& member) {
        // A misspelt "all_tools" gets the hint for a typo instead.
        const bool isCandidate = misplaced.size() < maxReported && !keys.contains(key);
        const auto place = isCandidate ? properPlaceOf(key, *member.value()) : std::nullopt;
        if (place && closestMatch(key, keys) != "all_tools") {
            member.error(*place);
            misplaced << key;
        }
    });
    return misplaced;
}

/// The policy is of no use if any error was recorded.
Policy readDocument(const Field& root) {
    Policy policy;
    const QStringList keys{"version",    "$schema", "description", "default", "hide",
                           "resources",  "prompts", "all_tools",   "tools",   "extends",
                           "guardrails", "roles",   "results",     "flows",   "sandbox"};
    if (!root.isObjectOf(keys + reportMisplacedKeys(root, keys))) {
        return policy;
    }
    checkVersion(root.required("version"));
    policy.schema = root.optional("$schema").text();
    policy.description = root.optional("description").text();
    policy.unlisted = readPermission(root.required("default"), LetterCase::Any);
    root.optional("hide").forEachItem(
        [&](const Field& item) { policy.hide << item.text().value_or(QString()); });
    policy.resources = readPermission(root.optional("resources"), LetterCase::Exact);
    policy.prompts = readPermission(root.optional("prompts"), LetterCase::Exact);
    if (const Field allTools = root.optional("all_tools"); allTools.isObjectOf(checkKeys())) {
        policy.allTools = readChecks(allTools);
    }
    root.optional("tools").forEachMember(
        [&](const QString& name, const Field& field) { policy.tools.push_back(readToolEntry(name, field)); });
    readGuardrailKeys(root, policy);
    readResultAndFlowKeys(root, policy);
    policy.sandbox = readSandbox(root.optional("sandbox"));
    return policy;
}

ReadResult readErrors(std::vector<Diagnostic> errors) {
    constexpr std::size_t maxShown = 5;
    QStringList lines;
    for (std::size_t i = 0; i < std::min(errors.size(), maxShown); ++i) {
        lines << errors[i].toString();
    }
    if (errors.size() > maxShown) {
        lines << QString("There are %1 errors in all.").arg(errors.size());
    }
    return tl::unexpected(ReadErrors{std::move(errors), lines.join('\n')});
}

ReadResult errorInWholeText(const QString& message) {
    return readErrors({Diagnostic{{}, {}, message}});
}

ReadResult sizeError() {
    return errorInWholeText("The policy is larger than 16 MB.");
}

bool looksLikeYaml(const QString& text) {
    static const QRegularExpression yamlStart(
        R"(\A(?:\s++|#[^\r\n]*+|```\w*+)*+(?:---|%YAML|[A-Za-z_][\w-]*+:(?:\s|\z)))");
    constexpr qsizetype enough = 4096;
    return yamlStart.match(shortened(text, enough)).hasMatch();
}

void placeInText(std::vector<Diagnostic>& diagnostics, const QString& text) {
    QStringList pointers;
    for (const Diagnostic& diagnostic : diagnostics) {
        pointers << diagnostic.pointer;
    }
    const std::vector<TextPosition> positions = locatePointers(text, pointers);
    for (std::size_t i = 0; i < diagnostics.size(); ++i) {
        diagnostics[i].position = positions[i];
    }
}

ReadResult errorsInText(std::vector<Diagnostic> errors, const jsonc::ScannedText& scanned,
                        const QString& text) {
    std::vector<jsonc::TextProblem> problems = scanned.duplicateKeys;
    if (scanned.syntaxError) {
        problems.push_back(*scanned.syntaxError);
    }
    const jsonc::LineIndex lines(text);
    for (const jsonc::TextProblem& problem : problems) {
        errors.push_back({lines.positionOf(problem.span), problem.pointer, problem.message});
    }
    std::ranges::stable_sort(errors, {}, [](const Diagnostic& error) { return error.position.offset; });
    return readErrors(std::move(errors));
}

} // namespace

QString Diagnostic::place() const {
    return QString::number(position.line) + ':' + QString::number(position.column);
}

QString Diagnostic::text() const {
    return pointer.isEmpty() ? message : shortened(pointer, 300) + ": " + message;
}

QString Diagnostic::toString() const {
    return place() + ": " + text();
}

ReadResult readPolicy(QByteArrayView bytes) {
    if (bytes.size() > maxPolicyBytes) {
        return sizeError();
    }
    const Result<QString> text = decodeTextFile(bytes);
    if (!text) {
        return errorInWholeText(QString("The policy cannot be decoded: %1.").arg(text.error().message));
    }
    return readPolicyText(*text);
}

ReadResult readPolicyText(const QString& text) {
    if (text.size() > maxPolicyBytes) {
        return sizeError();
    }
    if (QStringView(text).trimmed().isEmpty()) {
        return errorInWholeText(
            R"(The policy is empty. The smallest one is {"version": "1", "default": "deny"}.)");
    }
    if (looksLikeYaml(text)) {
        return errorInWholeText(
            "This looks like YAML. Intercept's YAML policies are not read: write the policy as JSON.");
    }
    const jsonc::ScannedText scanned = jsonc::scanText(text);
    if (scanned.syntaxError) {
        return errorsInText({}, scanned, text);
    }
    const Result<Json> document =
        parseJson(scanned.json.toUtf8(), {.duplicateKeys = DuplicateKeys::KeepLast});
    if (!document) {
        return errorInWholeText(QString("The policy is not JSON: %1.").arg(document.error().message));
    }

    Diagnostics diagnostics;
    Policy policy = readDocument(Field(&*document, {}, diagnostics));
    if (diagnostics.budget.isSpent()) {
        diagnostics.errors.push_back({{}, {}, "There are too many errors to list them all."});
    }
    if (!diagnostics.errors.empty() || !scanned.duplicateKeys.empty()) {
        placeInText(diagnostics.errors, text);
        return errorsInText(std::move(diagnostics.errors), scanned, text);
    }
    placeInText(diagnostics.notes, text);
    return ReadPolicy{std::move(policy), std::move(diagnostics.notes)};
}

} // namespace toolsluice::policy
