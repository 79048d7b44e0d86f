#include "core/base/text.h"
#include "core/policy/operators/operator.h"

#include <algorithm>

namespace toolsluice::policy {

namespace {

bool isUsablePath(const QString& path) {
    return path.startsWith('/') && !path.contains(QChar::Null);
}

/// Resolves `.` and `..` and adds a final slash, so that a path is inside a folder if it starts with it.
QString lexicalPath(const QString& path) {
    QStringList steps;
    for (const QString& step : path.split('/', Qt::SkipEmptyParts)) {
        if (step == "..") {
            steps.resize(std::max<qsizetype>(steps.size() - 1, 0));
        } else if (step != ".") {
            steps << step;
        }
    }
    return steps.isEmpty() ? "/" : '/' + steps.join('/') + '/';
}

/// A folder above a listed one is unclear, because a call on it may reach the listed one too.
Truth isInsideAny(const QString& path, const QStringList& folders) {
    if (std::ranges::any_of(folders, [&](const QString& folder) { return path.startsWith(folder); })) {
        return Truth::True;
    }
    const bool isAbove =
        std::ranges::any_of(folders, [&](const QString& folder) { return folder.startsWith(path); });
    return isAbove ? Truth::Unclear : Truth::False;
}

QString withoutFinalSlash(const QString& path) {
    return path.size() > 1 ? path.chopped(1) : path;
}

/// Whether following symbolic links gives the same result as the text of the path.
bool linksAgree(const QString& path, const QStringList& folders, Truth lexically,
                const PathResolver& resolve) {
    QStringList realFolders;
    for (const QString& folder : folders) {
        realFolders << lexicalPath(resolve(withoutFinalSlash(folder)).value_or(folder));
    }
    // Some servers drop `..` before they follow links; the system does it the other way round.
    QStringList readings{path, withoutFinalSlash(lexicalPath(path))};
    readings.removeDuplicates();
    return std::ranges::all_of(readings, [&](const QString& reading) {
        const std::optional<QString> real = resolve(reading);
        return real && isInsideAny(lexicalPath(*real), realFolders) == lexically;
    });
}

Result<QString> normaliseFolder(const QString& folder) {
    if (!isUsablePath(folder)) {
        return failure(
            QString(R"("%1" is not an absolute folder: it must start with "/".)").arg(shortened(folder, 80)));
    }
    return lexicalPath(folder);
}

Outcome testPathWithin(const QString& path, const QStringList& folders, const PathResolver& resolve) {
    if (!isUsablePath(path)) {
        return unclear("must be a string that holds an absolute path");
    }
    const Truth lexically = isInsideAny(lexicalPath(path), folders);
    if (lexically == Truth::Unclear) {
        return unclear("must not be a folder above a listed one");
    }
    if (resolve && !linksAgree(path, folders, lexically, resolve)) {
        return unclear("must not lead elsewhere through a symbolic link");
    }
    return {lexically, {}};
}

Result<ValueTest> compilePathWithin(const Condition& condition) {
    return normalisedItems(*condition.value, normaliseFolder).map([](const QStringList& items) -> ValueTest {
        return [items](const Json& value, const PathResolver& resolve) {
            return testPathWithin(value.get<QString>(), items, resolve);
        };
    });
}

/// A file stands for its folder, unless that is as wide as /etc or a whole home folder.
std::optional<QString> folderFor(const QString& path) {
    const Result<QString> lexical = normaliseFolder(path);
    if (!lexical) {
        return std::nullopt;
    }
    QStringList steps = lexical->split('/', Qt::SkipEmptyParts);
    const bool isInHome = steps.value(0) == "home" || steps.value(0) == "Users";
    if (steps.size() > (isInHome ? 3 : 2) && steps.last().lastIndexOf('.') > 0 && !path.endsWith('/')) {
        steps.removeLast();
    }
    return '/' + steps.join('/');
}

/// A folder that lies inside another of the list is left out.
std::optional<SharedJson> coverPaths(const Json& values) {
    const std::optional<QStringList> folders = itemsCovering(values, folderFor);
    if (!folders) {
        return std::nullopt;
    }
    QStringList outer = *folders;
    outer.removeIf([&](const QString& folder) {
        return std::ranges::any_of(*folders, [&](const QString& other) {
            return other != folder && (other == "/" || folder.startsWith(other + '/'));
        });
    });
    return SharedJson(Json(outer));
}

} // namespace

OperatorSpec pathWithinSpec() {
    return {.name = "path_within",
            .argument = ArgumentKind::FreeText,
            .operand = {.kind = OperandKind::Texts,
                        .placeholder = "/a/folder",
                        .itemsName = "absolute folders",
                        .holdsFolders = true},
            .phrase = {"is inside the folder", "must be inside the folder"},
            .listSeparator = " or ",
            .menuPosition = 40,
            .compile = compilePathWithin,
            .cover = coverPaths,
            .widen = widenList};
}

} // namespace toolsluice::policy
