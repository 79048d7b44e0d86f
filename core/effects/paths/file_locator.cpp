#include "core/effects/paths/file_locator.h"

#include "core/detect/glob.h"
#include "core/effects/commands/command_word.h"
#include "core/effects/paths/disk_marks.h"
#include "core/effects/paths/windows_spellings.h"

#include <QRegularExpression>
#include <QUrl>

#include <algorithm>

namespace toolsluice::effects {

namespace {

/// As in Linux.
constexpr qsizetype maxPathLength = 4096;
constexpr qsizetype maxGlobNames = 20'000;

void markUnclear(Effect& effect, const QString& why) {
    if (!effect.isUnclear()) {
        effect.unclear = why;
    }
}

bool startsInAnotherHome(const QString& text) {
    static const QRegularExpression otherUser(R"(\A~[A-Za-z_+-][\w-]*+(?:/|\z))");
    return text.startsWith('~') && text.contains(otherUser);
}

bool needsDisk(const Effect& effect) {
    return effect.text.contains(checkoutMark) || (effect.file.isGlob && effect.text.contains(anyDepthMark));
}

} // namespace

QString readAsUrlPath(const QString& text) {
    const auto* end = std::ranges::find_if(text, [](QChar each) { return each == '?' || each == '#'; });
    QString path(text.begin(), end - text.begin());
    // A URL's parser drops tabs and line breaks.
    path.remove('\t').remove('\r').remove('\n').replace('\\', '/');
    return lexicalPath(QUrl::fromPercentEncoding(path.toUtf8()));
}

FileLocator::FileLocator(const Environment& environment, QStringList bases)
    : m_environment(environment), m_system(environment.syntax.system), m_bases(std::move(bases)),
      m_namesLeft(maxGlobNames), m_deepNamesLeft(maxGlobNames) {}

void FileLocator::locate(Effect& effect) {
    FileDetail& file = effect.file;
    if (const qsizetype end = effect.text.indexOf(QChar::Null); end >= 0) {
        effect.text.truncate(end);
        markUnclear(effect, "it holds a NUL character");
    }
    if (effect.text.size() > maxPathLength && lexicalPath(effect.text).size() > maxPathLength) {
        markUnclear(effect, "it is over 4,096 characters long");
        return;
    }
    file.isElsewhere = file.isElsewhere || m_environment.isRemote;
    if ((file.isElsewhere || !m_environment.listFolder) && needsDisk(effect)) {
        markUnclear(effect, "it is computed");
    }
    if (file.isElsewhere) {
        const QString text = file.isGlob ? detect::unescapedGlob(effect.text) : effect.text;
        file.paths = QStringList{normalPath(text), normalPath(readAsUrlPath(text))};
        if (m_system == System::Windows) {
            file.paths << readWindowsNames(withWindowsRoot(text), {}).paths;
        }
        file.paths.removeDuplicates();
        return;
    }
    if (startsInAnotherHome(effect.text)) {
        markUnclear(effect, "it may start in another user's home folder");
    }
    for (const QString& start : withCheckouts(startsOf(effect), effect)) {
        const std::optional<QStringList> names = file.isGlob ? expand(start) : QStringList{start};
        if (!names) {
            markUnclear(effect, "its pattern cannot be expanded within 20,000 plain names");
        }
        for (const QString& name : names.value_or(QStringList{detect::unescapedGlob(start)})) {
            addReadings(name, effect);
        }
    }
    file.paths.removeDuplicates();
    if (file.reach == Reach::BelowIfNew) {
        const auto isInUse = [this](const QString& path) { return isFolderInUse(path); };
        file.reach = std::ranges::all_of(file.paths, isInUse) ? Reach::Itself : Reach::Below;
    }
}

QStringList FileLocator::startsOf(Effect& effect) const {
    const bool isGlob = effect.file.isGlob;
    if (m_system != System::Windows) {
        return startsOf(effect.text, isGlob);
    }
    // No name has this character, so it keeps a glob's escapes from being read as slashes.
    const QChar escape(1);
    const Readings readings =
        readWindowsStart(isGlob ? QString(effect.text).replace('\\', escape) : effect.text,
                         m_bases.isEmpty() ? QStringList{m_environment.home} : m_bases);
    markUnclear(effect, readings.unclear);
    QStringList starts;
    for (QString text : readings.paths) {
        starts << startsOf(isGlob ? text.replace('\\', R"(\\)").replace(escape, '\\') : text, isGlob);
    }
    return starts;
}

/// The text from the home folder, or from each base.
QStringList FileLocator::startsOf(const QString& text, bool isGlob) const {
    const auto from = [&](const QString& folder, const QString& rest) {
        return (isGlob ? detect::escapedGlob(folder) : folder) + '/' + rest;
    };
    if (text == u"~" || text.startsWith(u"~/")) {
        return {m_environment.home.isEmpty() ? text : from(m_environment.home, text.mid(2))};
    }
    if (isAbsolute(text, m_system) || m_bases.isEmpty()) {
        return {text};
    }
    QStringList starts;
    for (const QString& base : m_bases) {
        starts << from(base, text);
    }
    return starts;
}

/// If git fails, `cd` stays where it is, so that folder counts too.
QStringList FileLocator::withCheckouts(const QStringList& starts, Effect& effect) const {
    QStringList filled;
    for (const QString& start : starts) {
        const qsizetype at = start.indexOf(checkoutMark);
        if (at < 0 || !m_environment.listFolder) {
            filled << start;
            continue;
        }
        const QString rest = start.sliced(at + checkoutMark.size());
        const std::optional<QString> top =
            checkoutAround(effect.file.isGlob ? detect::unescapedGlob(start.first(at)) : start.first(at));
        if (!top || rest.contains(checkoutMark)) {
            markUnclear(effect, "it is computed");
        } else {
            filled << (effect.file.isGlob ? detect::escapedGlob(*top) : *top) + rest;
        }
        filled << (top ? start.first(at) + rest : start);
    }
    return filled;
}

std::optional<QString> FileLocator::checkoutAround(const QString& start) const {
    QString folder = isAbsolute(start, m_system) && m_environment.resolvePath
                         ? m_environment.resolvePath(start).value_or(QString())
                         : QString();
    for (; !folder.isEmpty() && !isRoot(folder); folder.truncate(folder.lastIndexOf('/'))) {
        const QStringList names = m_environment.listFolder(folder, maxGlobNames);
        // A real file may be named like the mark.
        if (names.size() == maxGlobNames || names.contains(checkoutMark.sliced(1))) {
            break;
        }
        if (names.contains(u".git")) {
            return folder;
        }
    }
    return std::nullopt;
}

/// All below `root` whose name matches. A name that `xargs` or a shell would take apart cannot be told.
std::optional<QStringList> FileLocator::findBelow(const QString& root, const QString& name) {
    const auto isSpecial = [](QChar c) { return c.isSpace() || QStringView(u"'\"\\*?[").contains(c); };
    QStringList found;
    for (QStringList pending{root}; !pending.isEmpty();) {
        const QString folder = pending.takeLast();
        const QStringList names = m_environment.listFolder(folder, m_deepNamesLeft);
        m_deepNamesLeft -= names.size();
        if (m_deepNamesLeft <= 0) {
            return std::nullopt;
        }
        for (const QString& each : names) {
            pending << folder + '/' + each;
            if (matchesStars(name, each)) {
                found << pending.last();
            }
        }
    }
    const auto isOdd = [&](const QString& path) {
        return std::ranges::any_of(path.sliced(root.size()), isSpecial);
    };
    return std::ranges::any_of(found, isOdd) ? std::nullopt : std::optional(found);
}

/// Like a shell, it leaves a pattern that matches nothing as it is.
std::optional<QStringList> FileLocator::expand(const QString& pattern) {
    const QStringList asWritten{detect::unescapedGlob(pattern)};
    if (!m_environment.listFolder || !isAbsolute(pattern, m_system)) {
        return pattern.contains(anyDepthMark) ? std::nullopt : std::optional(asWritten);
    }
    // No share is listed.
    if (pattern.startsWith('\\')) {
        return std::nullopt;
    }
    if (const qsizetype at = pattern.indexOf(anyDepthMark); at >= 0) {
        const QString name = pattern.sliced(at + anyDepthMark.size());
        const bool isPlain = !detect::hasWildcard(pattern.first(at)) && !name.contains('/') &&
                             !name.contains('\\') && !detect::hasWildcard(QString(name).remove('*'));
        const std::optional<QStringList> below =
            isPlain ? findBelow(detect::unescapedGlob(pattern.first(at)) + '/', name) : std::nullopt;
        return below && below->isEmpty() ? asWritten : below;
    }
    const QStringView root = windowsRootOf(pattern);
    std::optional<QStringList> found = QStringList{root.toString()};
    for (const QStringView segment :
         QStringView(pattern).sliced(root.size()).split('/', Qt::SkipEmptyParts)) {
        found = matchesIn(*found, segment);
        if (!found || found->isEmpty()) {
            return found ? std::optional(asWritten) : std::nullopt;
        }
    }
    return found;
}

std::optional<QStringList> FileLocator::matchesIn(const QStringList& folders, QStringView segment) {
    const QString plain = detect::unescapedGlob(segment);
    const bool isPattern = detect::hasWildcard(segment);
    const auto glob = isPattern ? detect::Glob::compile(detect::regexOfGlob(segment)) : std::nullopt;
    if (isPattern && !glob) {
        return std::nullopt;
    }
    QStringList found;
    for (const QString& folder : folders) {
        const QStringList names =
            isPattern ? m_environment.listFolder(folder + '/', m_namesLeft) : QStringList{plain};
        m_namesLeft -= std::max<qsizetype>(names.size(), 1);
        if (m_namesLeft <= 0) {
            m_namesLeft = 0;
            return std::nullopt;
        }
        for (const QString& name : names) {
            const bool isHidden = name.startsWith('.') && !plain.startsWith('.');
            if (!isPattern || (!isHidden && glob->matches(name.toStdString()))) {
                found << folder + '/' + name;
            }
        }
    }
    return found;
}

void FileLocator::addReadings(const QString& path, Effect& effect) const {
    const Readings readings =
        m_system == System::Windows ? readWindowsNames(path, m_environment.resolvePath) : Readings{{path}};
    markUnclear(effect, readings.unclear);
    QStringList paths;
    for (const QString& reading : readings.paths) {
        if (!addWithTargets(reading, paths)) {
            markUnclear(effect, "its symbolic links cannot be followed");
        }
    }
    if (m_system == System::MacOs && std::ranges::any_of(paths, isInMacAliasFolder)) {
        markUnclear(effect, "it may lead to any file");
    }
    effect.file.paths << paths;
}

/// Returns false if the links cannot be followed.
bool FileLocator::addWithTargets(const QString& path, QStringList& paths) const {
    paths << normalPath(path, m_system);
    if (!m_environment.resolvePath || !isAbsolute(path, m_system)) {
        return true;
    }
    const auto addTarget = [&](const QString& reading) {
        const std::optional<QString> target = m_environment.resolvePath(reading);
        if (target) {
            paths << normalPath(*target, m_system);
        }
        return target.has_value();
    };
    // Some servers drop `..` before they follow links; the system does it the other way round.
    const bool isFollowed = addTarget(lexicalPath(path));
    return path.contains(u"/..") ? addTarget(path) && isFollowed : isFollowed;
}

/// Nothing can be moved onto a folder that holds something. Without a disk, only a few are known to.
bool FileLocator::isFolderInUse(const QString& path) const {
    if (m_environment.listFolder) {
        return !m_environment.listFolder(path, 1).isEmpty();
    }
    return std::ranges::any_of(m_bases + QStringList{m_environment.home, ".", "~"},
                               [&](const QString& known) { return isWithin(known, path); });
}

} // namespace toolsluice::effects
