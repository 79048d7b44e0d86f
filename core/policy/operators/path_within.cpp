#include "core/base/text.h"
#include "core/policy/operators/operator.h"

#include <QRegularExpression>

#include <algorithm>

namespace toolsluice::policy {

namespace {

bool isUsablePath(const QString& path) {
    return path.startsWith('/') && !path.contains(QChar::Null);
}

/// A folder above a listed one is unclear, because a call on it may reach the listed one too.
Truth isInsideAny(const QString& path, const QStringList& folders) {
    if (std::ranges::any_of(folders,
                            [&](const QString& folder) { return effects::isWithin(path, folder); })) {
        return Truth::True;
    }
    const bool isAbove =
        std::ranges::any_of(folders, [&](const QString& folder) { return effects::isWithin(folder, path); });
    return isAbove ? Truth::Unclear : Truth::False;
}

/// Whether following symbolic links gives the same result as the text of the path.
bool linksAgree(const QString& path, const QStringList& folders, Truth lexically,
                const effects::PathResolver& resolve) {
    QStringList realFolders;
    for (const QString& folder : folders) {
        realFolders << effects::normalPath(resolve(folder).value_or(folder));
    }
    // Some servers drop `..` before they follow links; the system does it the other way round.
    QStringList readings{path, effects::lexicalPath(path)};
    readings.removeDuplicates();
    return std::ranges::all_of(readings, [&](const QString& reading) {
        const std::optional<QString> real = resolve(reading);
        return real && isInsideAny(effects::normalPath(*real), realFolders) == lexically;
    });
}

Result<QString> checkFolder(const QString& folder) {
    if (!isUsablePath(folder) && !effects::startsWithPlaceholder(folder)) {
        return failure(
            QString(R"("%1" is not an absolute folder: it must start with "/", "~" or "${project}".)")
                .arg(shortened(folder, 80)));
    }
    return folder;
}

Outcome testPathWithin(const QString& path, const QStringList& listed,
                       const effects::Environment& environment) {
    if (!isUsablePath(path)) {
        return unclear("must be a string that holds an absolute path");
    }
    QStringList folders;
    for (const QString& each : listed) {
        if (const auto folder = effects::expandPlaceholder(each, environment);
            folder && folder->startsWith('/')) {
            folders << effects::normalPath(*folder);
        }
    }
    const Truth lexically = isInsideAny(effects::normalPath(path), folders);
    if (lexically == Truth::Unclear) {
        return unclear("must not be a folder above a listed one");
    }
    if (environment.resolvePath && !linksAgree(path, folders, lexically, environment.resolvePath)) {
        return unclear("must not lead elsewhere through a symbolic link");
    }
    return {lexically, {}};
}

Result<ValueTest> compilePathWithin(const Condition& condition) {
    return normalisedItems(*condition.value, checkFolder).map([](const QStringList& items) -> ValueTest {
        return [items](const Json& value, const effects::Environment& environment) {
            return testPathWithin(value.get<QString>(), items, environment);
        };
    });
}

std::optional<QString> whyNoSuchFolder(const Json& folders) {
    for (const QString& folder : folders.get<QStringList>()) {
        const QString quoted = '"' + shortened(folder, 80) + '"';
        if (folder.contains('*')) {
            return quoted +
                   " matches nothing, since a folder has no wildcards. It covers all below it anyway.";
        }
        if (folder != folder.trimmed()) {
            return quoted + " ends with a space, so it is another folder.";
        }
    }
    return std::nullopt;
}

std::optional<Shapes> shapesOfFolders(const Json& folders) {
    static const QRegularExpression below(R"((?:/\**+)++\z)");
    std::optional<Shapes> shapes = shapesOfTexts(folders);
    if (shapes) {
        for (QString& folder : shapes->texts) {
            folder = folder.trimmed();
            folder = folder.remove(below) + '/' + Shapes::gap;
        }
    }
    return shapes;
}

std::optional<QString> folderFor(const QString& path) {
    return isUsablePath(path)
               ? std::optional('/' + effects::lexicalPath(path).split('/', Qt::SkipEmptyParts).join('/'))
               : std::nullopt;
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
            .implies = hasOnlyItemsOf,
            .whyNeverMatches = whyNoSuchFolder,
            .shapes = shapesOfFolders,
            .presumedRole = effects::Role::Write,
            .cover = coverPaths,
            .widen = widenList};
}

} // namespace toolsluice::policy
