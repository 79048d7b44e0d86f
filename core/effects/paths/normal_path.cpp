#include "core/effects/paths/normal_path.h"

#include <QStringList>
#include <QStringTokenizer>

#include <algorithm>

namespace toolsluice::effects {

QStringView windowsRootOf(QStringView path) {
    const QStringView first = path.left(path.indexOf('/'));
    const bool isDrive =
        first.size() == 2 && first[1] == ':' && first[0].unicode() < 128 && first[0].isLetter();
    return isDrive || first.startsWith(uR"(\\)") ? first : QStringView();
}

QString withWindowsRoot(QString path) {
    path.replace('\\', '/');
    if (!path.startsWith(u"//")) {
        return windowsRootOf(path).isEmpty() ? path : path.replace(0, 1, path[0].toUpper());
    }
    const QString::SectionFlags flags = QString::SectionSkipEmpty | QString::SectionIncludeLeadingSep;
    return R"(\\)" + path.section('/', 0, 0, QString::SectionSkipEmpty) + '\\' +
           path.section('/', 1, 1, QString::SectionSkipEmpty) + path.section('/', 2, -1, flags);
}

QString windowsFolderOf(const QString& path, const QString& other) {
    const QString folder = withWindowsRoot(path);
    return normalPath(folder.startsWith('/') ? windowsRootOf(other).toString() + folder : folder);
}

bool isAbsolute(QStringView path) {
    return path.startsWith('/') || !windowsRootOf(path).isEmpty();
}

bool isAbsolute(QStringView path, System system) {
    return system == System::Windows ? !windowsRootOf(path).isEmpty() : path.startsWith('/');
}

bool isRoot(QStringView path) {
    return path == u"/" || (!path.isEmpty() && path == windowsRootOf(path));
}

QString lexicalPath(QStringView path) {
    if (const QStringView root = windowsRootOf(path); !root.isEmpty()) {
        const QString rest = lexicalPath(QString('/' + path.sliced(root.size()).toString()));
        return rest == u"/" ? root.toString() : root.toString() + rest;
    }
    const bool isRooted = path.startsWith('/');
    QString clean;
    clean.reserve(path.size() + 1);
    qsizetype depth = 0;
    for (const QStringView step : path.tokenize(u'/', Qt::SkipEmptyParts)) {
        const bool goesUp = step == u"..";
        if (goesUp && depth > 0) {
            clean.truncate(clean.lastIndexOf('/'));
            --depth;
        } else if (goesUp ? !isRooted : step != u".") {
            clean.append('/').append(step);
            depth += goesUp ? 0 : 1;
        }
    }
    if (clean.isEmpty()) {
        return isRooted ? QStringLiteral("/") : QStringLiteral(".");
    }
    return isRooted ? clean : clean.sliced(1);
}

QString normalPath(QStringView path) {
    return lexicalPath(path).normalized(QString::NormalizationForm_C);
}

QString normalPath(const QString& path, System system) {
    QString normal = normalPath(system == System::Windows ? withWindowsRoot(path) : path);
    // Every folder of the user's has a second name there, which is no link.
    constexpr QStringView dataVolume = u"/system/volumes/data";
    if (system == System::MacOs && isWithin(normal.toLower(), dataVolume)) {
        return lexicalPath(QString('/' + normal.sliced(dataVolume.size())));
    }
    return normal;
}

QString foldedPath(const QString& path) {
    const bool isAscii = std::ranges::all_of(path, [](QChar each) { return each.unicode() < 128; });
    return (isAscii ? path : path.toCaseFolded().toUpper()).toCaseFolded();
}

QString comparablePath(const QString& path, System system) {
    return system == System::Linux ? path : foldedPath(path);
}

bool isInMacAliasFolder(const QString& path) {
    static const QStringList folders{".vol", ".file", ".nofollow", ".resolve"};
    return path.startsWith(u"/.") && folders.contains(path.section('/', 1, 1), Qt::CaseInsensitive);
}

bool isWithin(QStringView path, QStringView folder) {
    return path.startsWith(folder) &&
           (path.size() == folder.size() || folder.endsWith('/') || path[folder.size()] == '/');
}

} // namespace toolsluice::effects
