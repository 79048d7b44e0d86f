#include "core/policy/format/reader.h"

#include "core/base/text.h"
#include "core/json/json.h"
#include "core/policy/format/document.h"

#include <QRegularExpression>

#include <algorithm>

namespace toolsluice::policy {

namespace {

ReadResult refusal(std::vector<Diagnostic> errors) {
    constexpr std::size_t mostShown = 5;
    QStringList lines;
    for (std::size_t i = 0; i < std::min(errors.size(), mostShown); ++i) {
        lines << errors[i].toString();
    }
    if (errors.size() > mostShown) {
        lines << QString("There are %1 errors in all.").arg(errors.size());
    }
    return tl::unexpected(ReadErrors{std::move(errors), lines.join('\n')});
}

ReadResult wholeTextRefusal(const QString& message) {
    return refusal({Diagnostic{{}, {}, message}});
}

ReadResult sizeRefusal() {
    return wholeTextRefusal("The policy is larger than 16 MB.");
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

ReadResult textRefusal(std::vector<Diagnostic> errors, const jsonc::ScannedText& scanned,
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
    return refusal(std::move(errors));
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
        return sizeRefusal();
    }
    const Result<QString> text = decodeTextFile(bytes);
    if (!text) {
        return wholeTextRefusal(QString("The policy cannot be decoded: %1.").arg(text.error().message));
    }
    return readPolicyText(*text);
}

ReadResult readPolicyText(const QString& text) {
    if (text.size() > maxPolicyBytes) {
        return sizeRefusal();
    }
    if (QStringView(text).trimmed().isEmpty()) {
        return wholeTextRefusal(
            R"(The policy is empty. The smallest one is {"version": "1", "default": "deny"}.)");
    }
    if (looksLikeYaml(text)) {
        return wholeTextRefusal(
            "This looks like YAML. Intercept's YAML policies are not read: write the policy as JSON.");
    }
    const jsonc::ScannedText scanned = jsonc::scanText(text);
    if (scanned.syntaxError) {
        return textRefusal({}, scanned, text);
    }
    const Result<Json> document =
        parseJson(scanned.json.toUtf8(), {.duplicateKeys = DuplicateKeys::KeepLast});
    if (!document) {
        return wholeTextRefusal(QString("The policy is not JSON: %1.").arg(document.error().message));
    }

    Remarks remarks;
    Policy policy = readDocument(Field(&*document, {}, remarks));
    if (remarks.budget.isSpent()) {
        remarks.errors.push_back({{}, {}, "There are too many errors to list them all."});
    }
    if (!remarks.errors.empty() || !scanned.duplicateKeys.empty()) {
        placeInText(remarks.errors, text);
        return textRefusal(std::move(remarks.errors), scanned, text);
    }
    placeInText(remarks.notes, text);
    return ReadPolicy{std::move(policy), std::move(remarks.notes)};
}

} // namespace toolsluice::policy
