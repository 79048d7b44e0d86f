#include "core/engine/own_files.h"

#include "core/base/text.h"
#include "core/effects/paths/windows_spellings.h"
#include "core/engine/own_commands.h"
#include "core/json/json.h"
#include "core/store/config/local_environment.h"
#include "core/store/policies/policy_watch.h"

#include <QFileInfo>
#include <QUrl>

#include <algorithm>

namespace toolsluice::engine {

namespace {

/// Linux takes no longer path, but a server may tidy one before it uses it.
constexpr qsizetype longestPath = 4096;

QStringList ownFilesOf(const store::Home& home, const store::Config& config,
                       const QStringList& otherPolicies) {
    QStringList files = store::policiesInUse(config).keys() + config.settings.protectedFiles;
    for (const QString& path : otherPolicies) {
        files << store::absolutePath(path);
    }
    // The config may itself be a link into a folder of dotfiles.
    return files << home.configPath();
}

/// Text that only its effects say anything about, or that is content.
bool isNoPath(const effects::RoleAssignment* known) {
    using effects::Role;
    return known != nullptr &&
           (known->role == Role::None || known->role == Role::Patch || known->role == Role::Links);
}

/// What a server might make of `text`, if it took it for a path.
QString parsePath(const QString& text) {
    if (text.startsWith(u"file:", Qt::CaseInsensitive)) {
        QUrl url(text);
        // In "file://C:/x", a drive stands where the host belongs.
        if (text.mid(5, 2) == u"//" && (text.mid(8, 1) == u":" || text.mid(8, 1) == u"|")) {
            return QUrl::fromPercentEncoding(text.sliced(7).toUtf8());
        }
        url.setHost({});
        return url.path();
    }
    for (const QLatin1String home : {QLatin1String("$HOME/"), QLatin1String("${HOME}/")}) {
        if (text.startsWith(home)) {
            return "~/" + text.sliced(home.size());
        }
    }
    return text;
}

} // namespace

OwnFiles::OwnFiles(const store::Home& home, const store::Config& config, const QStringList& otherPolicies,
                   QStringList startingFolders)
    : OwnFiles(ownFilesOf(home, config, otherPolicies), {home.configFolder(), home.dataFolder()},
               store::localEnvironment(std::move(startingFolders))) {}

OwnFiles::OwnFiles(const QStringList& files, const QStringList& folders, effects::Environment place)
    : m_place(std::move(place)) {
    for (const QString& path : files) {
        addWithTarget(m_files, path);
    }
    for (const QString& path : folders) {
        addWithTarget(m_folders, path);
    }
}

QString OwnFiles::comparable(const QString& path) const {
    return effects::comparablePath(effects::normalPath(path, m_place.syntax.system), m_place.syntax.system);
}

QString OwnFiles::withHome(const QString& path) const {
    return path == u"~" || path.startsWith(u"~/") ? m_place.home + path.sliced(1) : path;
}

/// Adds the path as it is written, and the file that its links lead to.
void OwnFiles::addWithTarget(QSet<QString>& paths, const QString& path) const {
    paths << comparable(path) << comparable(m_place.resolvePath(path).value_or(path));
}

std::optional<QString> OwnFiles::findIn(const Json& arguments, const effects::ToolRoles& knownRoles) const {
    return findBelow(arguments, {}, knownRoles);
}

std::optional<QString> OwnFiles::findBelow(const Json& arguments, const QStringList& keys,
                                           const effects::ToolRoles& knownRoles) const {
    const auto isOwn = [this](const std::string& text) { return isNamedBy(toQString(text).trimmed()); };
    if (arguments.is_string()) {
        return !isNoPath(effects::findAssignment(knownRoles, keys)) &&
                       isOwn(arguments.get_ref<const std::string&>())
                   ? std::optional(QString(""))
                   : std::nullopt;
    }
    if (!arguments.is_structured()) {
        return std::nullopt;
    }
    for (const auto& member : arguments.items()) {
        // Some tools take a map from path to content.
        const bool isOwnKey = arguments.is_object() &&
                              member.key().find_first_of("/.\\~") != std::string::npos && isOwn(member.key());
        const bool needsKey = arguments.is_object() && !knownRoles.empty();
        const QStringList inner = needsKey ? keys + QStringList{toQString(member.key())} : keys;
        if (const auto below =
                isOwnKey ? std::optional(QString("")) : findBelow(member.value(), inner, knownRoles)) {
            return '/' + pointerSegment(toQString(member.key())) + *below;
        }
    }
    return std::nullopt;
}

const effects::Effect* OwnFiles::findAmong(const effects::Effects& effects) const {
    const auto found = std::ranges::find_if(effects, [this](const effects::Effect& effect) {
        if (effect.command) {
            return mayLoosenProtection(*effect.command);
        }
        return std::ranges::any_of(effect.file.paths,
                                   [&](const QString& path) { return isTouchedBy(effect, path); });
    });
    return found == effects.end() ? nullptr : &*found;
}

bool OwnFiles::isTouchedBy(const effects::Effect& effect, const QString& path) const {
    // A server at a URL may run on this machine all the same.
    const QString compared = comparable(withHome(path));
    const bool isWrite = effect.kind == effects::EffectKind::Write;
    // `wc -l *` must go on working in a folder that holds a policy.
    if (effect.file.isGlob && !isWrite) {
        return isInOwnFolder(compared) && !m_folders.contains(compared);
    }
    if (holds(compared)) {
        return true;
    }
    const auto isBelow = [&](const QString& own) { return effects::isWithin(own, compared); };
    if (!isWrite || effect.file.reach == effects::Reach::Itself || !effects::isAbsolute(compared)) {
        return false;
    }
    // Nor may a client's config in a project put an end to `find . -name '*.pyc' -delete` there.
    return std::ranges::any_of(m_folders, isBelow) ||
           (effect.file.reach == effects::Reach::Below && std::ranges::any_of(m_files, isBelow));
}

bool OwnFiles::isNamedBy(const QString& text) const {
    const QString path = parsePath(text);
    if (m_place.syntax.isWindows()) {
        return isNamedOnWindowsBy(path);
    }
    if (path.size() > longestPath && effects::lexicalPath(path).size() > longestPath) {
        return false;
    }
    return (m_place.syntax.system == System::MacOs &&
            effects::isInMacAliasFolder(effects::lexicalPath(path))) ||
           isReachedAs(path);
}

bool OwnFiles::isNamedOnWindowsBy(const QString& text) const {
    // No name holds a line break, but `..` can take such a name out again.
    if ((text.size() > longestPath || text.contains('\n')) && !text.contains(u"..")) {
        return false;
    }
    const effects::Readings readings = effects::readWindowsPath(text, m_place);
    return std::ranges::any_of(readings.paths, [&](const QString& path) {
        return path.size() <= longestPath &&
               (isReachedAs(path) || (readings.mayBeAnyFile && mayHoldOwnName(path)));
    });
}

/// For a path whose start could be anywhere. A short name may be any.
bool OwnFiles::mayHoldOwnName(const QString& path) const {
    const QStringList names = comparable(path).split('/');
    const auto isAmongNames = [&](const QString& own) { return names.contains(own.section('/', -1)); };
    return path.contains('~') || std::ranges::any_of(m_files, isAmongNames) ||
           std::ranges::any_of(m_folders, isAmongNames);
}

bool OwnFiles::isReachedAs(const QString& path) const {
    if (const QString absolute = path == u"~" ? path : withHome(path);
        effects::isAbsolute(absolute, m_place.syntax.system)) {
        return isReachedBy(absolute);
    }
    return !path.isEmpty() && std::ranges::any_of(m_place.bases, [&](const QString& folder) {
        return isReachedFrom(folder, path);
    });
}

/// Any word is a relative path, so it counts only if it starts with something that is there. That keeps
/// ordinary text cheap, and harmless even to a server that works inside the home.
bool OwnFiles::isReachedFrom(const QString& folder, const QString& relativePath) const {
    const QString clean = effects::lexicalPath(relativePath);
    const auto firstSegmentExists = [&](const QString& path) {
        return path.startsWith(u"../") || QFileInfo::exists(folder + '/' + path.left(path.indexOf('/')));
    };
    if (firstSegmentExists(relativePath) || (clean != relativePath && firstSegmentExists(clean))) {
        return isReachedBy(folder + '/' + relativePath);
    }
    return m_files.contains(comparable(folder + '/' + clean));
}

/// Some servers leave `..` to the system, and others take it out first.
bool OwnFiles::isReachedBy(const QString& absolutePath) const {
    const auto resolvesToOwnFile = [this](const QString& path) {
        const auto resolved = m_place.resolvePath(path);
        return resolved && holds(*resolved);
    };
    const QString clean = effects::lexicalPath(absolutePath);
    return holds(clean) || resolvesToOwnFile(absolutePath) ||
           (clean != absolutePath && resolvesToOwnFile(clean));
}

bool OwnFiles::holds(const QString& cleanPath) const {
    const QString path = comparable(cleanPath);
    return m_files.contains(path) || isInOwnFolder(path);
}

bool OwnFiles::isInOwnFolder(const QString& comparablePath) const {
    return std::ranges::any_of(
        m_folders, [&](const QString& folder) { return effects::isWithin(comparablePath, folder); });
}

} // namespace toolsluice::engine
