#include "app/cli/tools_file.h"

#include "app/cli/output.h"
#include "core/base/files.h"
#include "core/base/text.h"
#include "core/json/json.h"
#include "core/policy/format/scanner.h"

namespace toolsluice::cli {

namespace {

constexpr qint64 maxToolsFileBytes = qint64{64} * 1024 * 1024;

Result<Json> parseSavedJson(QStringView text) {
    return parseJson(text.toUtf8(), {.duplicateKeys = DuplicateKeys::KeepLast});
}

const Json& resultIn(const Json& page) {
    const Json* result = findMember(page, "result");
    return result != nullptr ? *result : page;
}

/// The responses that hold a list. None if a message is cut short, since it may have been one of them.
std::vector<Json> pagesInCapture(const QString& text) {
    std::vector<Json> pages;
    for (QStringView line : QStringView(text).split('\n')) {
        line = (line.startsWith(u"data:") ? line.sliced(5) : line).trimmed();
        if (!line.startsWith('{')) {
            continue;
        }
        Result<Json> message = parseSavedJson(line);
        if (!message) {
            return {};
        }
        if (findMember(*message, "result") != nullptr && findMember(resultIn(*message), "tools") != nullptr) {
            pages.push_back(std::move(*message));
        }
    }
    return pages;
}

/// Never empty.
Result<std::vector<Json>> pagesIn(const QString& text) {
    Result<Json> document = parseSavedJson(text);
    if (!document) {
        if (std::vector<Json> pages = pagesInCapture(text); !pages.empty()) {
            return pages;
        }
        if (const policy::ScannedText scanned = policy::scanText(text); !scanned.syntaxError) {
            document = parseSavedJson(scanned.json);
        }
    }
    return document.map([](const Json& page) { return std::vector<Json>(1, page); });
}

Result<std::vector<Tool>> toolsOnPages(const std::vector<Json>& pages, const QString& path) {
    std::vector<Tool> tools;
    for (const Json& page : pages) {
        const Result<std::vector<Tool>> listed = readToolList(page);
        if (!listed) {
            return failure(listed.error());
        }
        tools.insert(tools.end(), listed->begin(), listed->end());
    }
    if (!stringMember(resultIn(pages.back()), "nextCursor").value_or("").isEmpty()) {
        printDiagnostic(path + R"( ends with a "nextCursor", so the server has more tools than these.)");
    }
    return tools;
}

} // namespace

Result<std::vector<Tool>> readToolsFile(const QString& path) {
    return readFile(path, maxToolsFileBytes).and_then([&](const QByteArray& bytes) {
        return decodeTextFile(bytes)
            .and_then(pagesIn)
            .and_then([&](const std::vector<Json>& pages) { return toolsOnPages(pages, path); })
            .map_error([&](const Error& error) {
                return Error{QString("Cannot read the tools in %1: %2.").arg(path, error.message)};
            });
    });
}

} // namespace toolsluice::cli
