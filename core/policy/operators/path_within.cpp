#include "core/base/text.h"
#include "core/effects/paths/windows_spellings.h"
#include "core/policy/operators/operator.h"

#include <QRegularExpression>

#include <algorithm>

namespace toolsluice::policy {

namespace {

bool isUsablePath(const QString& path) {
    return effects::isAbsolute(path) && !path.contains(QChar::Null);
}

/// A folder above a listed one is unclear, because a call on it may reach the listed one too.
Truth isInside(QString path, QString folder, System system) {
    if (system == System::Windows) {
        // "/" is the root of every drive, and may be meant for a share too.
        if (const qsizetype root = effects::windowsRootOf(path).size(); root > 2 && folder.startsWith('/')) {
            return isInside("C:" + path.sliced(root), folder, system) == Truth::False ? Truth::False
                                                                                      : Truth::Unclear;
        }
        const bool isOnAnyDrive = folder.startsWith('/') && effects::windowsRootOf(path).size() == 2;
        path = (isOnAnyDrive ? effects::lexicalPath(QString('/' + path.sliced(2))) : path).toCaseFolded();
        folder = folder.toCaseFolded();
    }
    if (effects::isWithin(path, folder)) {
        return Truth::True;
    }
    // A Mac's disk may or may not tell letter case apart, so neither a requirement nor a denial may rely on
    // it.
    path = effects::comparablePath(path, system);
    folder = effects::comparablePath(folder, system);
    return effects::isWithin(path, folder) || effects::isWithin(folder, path) ? Truth::Unclear : Truth::False;
}

Truth isInsideAny(const QString& path, const QStringList& folders, System system) {
    const QString normal = effects::normalPath(path, system);
    Truth truth = Truth::False;
    for (const QString& folder : folders) {
        const Truth each = isInside(normal, folder, system);
        if (each == Truth::True) {
            return each;
        }
        if (each == Truth::Unclear) {
            truth = each;
        }
    }
    return truth;
}

/// Whether following symbolic links gives the same result as the text of the path.
bool linksAgree(QStringList readings, const QStringList& folders, Truth lexically,
                const effects::Environment& environment) {
    const System system = environment.syntax.system;
    QStringList realFolders;
    for (const QString& folder : folders) {
        const auto real =
            effects::isAbsolute(folder, system) ? environment.resolvePath(folder) : std::nullopt;
        realFolders << effects::normalPath(real.value_or(folder), system);
    }
    // Some servers drop `..` before they follow links; the system does it the other way round.
    readings << effects::lexicalPath(readings.first());
    readings.removeDuplicates();
    return std::ranges::all_of(readings, [&](const QString& reading) {
        const std::optional<QString> real = environment.resolvePath(reading);
        return real && isInsideAny(*real, realFolders, system) == lexically;
    });
}

Result<QString> checkFolder(const QString& written) {
    const QString folder = effects::withPortableStart(written);
    if (!isUsablePath(folder) && !effects::startsWithPlaceholder(folder)) {
        return failure(
            QString(
                R"("%1" is not an absolute folder: it must start with "/", a drive, "~" or "${project}".)")
                .arg(shortened(written, 80)));
    }
    return folder;
}

/// Those that are known here, as normal paths.
QStringList foldersOf(const QStringList& listed, const effects::Environment& environment) {
    const System system = environment.syntax.system;
    QStringList folders;
    for (const QString& each : listed) {
        const QString folder = effects::expandPlaceholder(each, environment).value_or(QString());
        if (system == System::Windows && effects::isAbsolute(folder, system)) {
            folders << effects::readWindowsNames(effects::withWindowsRoot(folder), environment.resolvePath)
                           .paths.first();
        } else if (folder.startsWith('/')) {
            folders << effects::normalPath(folder, system);
        }
    }
    return folders;
}

Outcome testPathWithin(const QString& path, const QStringList& listed,
                       const effects::Environment& environment) {
    const System system = environment.syntax.system;
    const effects::Readings readings =
        system == System::Windows ? effects::readWindowsPath(path, environment) : effects::Readings{{path}};
    const auto isUsable = [&](const QString& each) {
        return isUsablePath(each) && effects::isAbsolute(each, system);
    };
    if (!std::ranges::all_of(readings.paths, isUsable) || path.contains(QChar::Null)) {
        return unclear("must be a string that holds an absolute path");
    }
    const QStringList folders = foldersOf(listed, environment);
    const Truth lexically = isInsideAny(readings.paths.first(), folders, system);
    const auto agrees = [&](const QString& each) { return isInsideAny(each, folders, system) == lexically; };
    if (!readings.unclear.isEmpty() || !std::ranges::all_of(readings.paths.mid(1), agrees) ||
        (system == System::MacOs && effects::isInMacAliasFolder(effects::normalPath(path)))) {
        return unclear("must be a path that can be read in only one way");
    }
    if (lexically == Truth::Unclear) {
        return unclear(system == System::MacOs
                           ? "must not be a folder above a listed one, or one in another letter case"
                           : "must not be a folder above a listed one");
    }
    if (environment.resolvePath && !linksAgree(readings.paths, folders, lexically, environment)) {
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

std::optional<QString> folderFor(const QString& written) {
    const QString path = effects::withPortableStart(written);
    return isUsablePath(path) ? std::optional(effects::lexicalPath(path)) : std::nullopt;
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
