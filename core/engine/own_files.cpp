#include "core/engine/own_files.h"

#include "core/base/text.h"
#include "core/engine/own_commands.h"
#include "core/json/json.h"
#include "core/platform/followed_path.h"
#include "core/platform/paths.h"
#include "core/store/policies/policy_watch.h"

#include <QDir>
#include <QUrl>

#include <algorithm>

namespace toolsluice::engine {

namespace {

/// Linux takes no longer path, but a server may tidy one before it uses it.
constexpr qsizetype longestPath = 4096;

QString comparable(const QString& path) {
    return platform::comparablePath(path.normalized(QString::NormalizationForm_C));
}

/// Adds the path as it is written, and the file that its links lead to.
void addWithTarget(QSet<QString>& paths, const QString& path) {
    paths << comparable(QDir::cleanPath(path)) << comparable(platform::resolvePath(path).value_or(path));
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
        url.setHost({});
        return url.toLocalFile();
    }
    for (const QLatin1String home :
         {QLatin1String("~/"), QLatin1String("$HOME/"), QLatin1String("${HOME}/")}) {
        if (text.startsWith(home)) {
            return QDir::homePath() + '/' + text.sliced(home.size());
        }
    }
    return text;
}

} // namespace

OwnFiles::OwnFiles(const store::Home& home, const store::Config& config, const QStringList& otherPolicies,
                   QStringList startingFolders)
    : m_startingFolders(std::move(startingFolders)) {
    for (const QString& path : store::policiesInUse(config).keys() + config.settings.protectedFiles) {
        addWithTarget(m_files, path);
    }
    for (const QString& path : otherPolicies) {
        addWithTarget(m_files, store::absolutePath(path));
    }
    // The config may itself be a link into a folder of dotfiles.
    addWithTarget(m_files, home.configPath());
    addWithTarget(m_folders, home.configFolder());
    addWithTarget(m_folders, home.dataFolder());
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
                              member.key().find_first_of("/.") != std::string::npos && isOwn(member.key());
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
    const QString compared = comparable(path.startsWith('~') ? QDir::homePath() + path.sliced(1) : path);
    const bool isWrite = effect.kind == effects::EffectKind::Write;
    // `wc -l *` must go on working in a folder that holds a policy.
    if (effect.file.isGlob && !isWrite) {
        return isInOwnFolder(compared) && !m_folders.contains(compared);
    }
    if (holds(compared)) {
        return true;
    }
    const auto isBelow = [&](const QString& own) { return effects::isWithin(own, compared); };
    if (!isWrite || effect.file.reach == effects::Reach::Itself || !compared.startsWith('/')) {
        return false;
    }
    // Nor may a client's config in a project put an end to `find . -name '*.pyc' -delete` there.
    return std::ranges::any_of(m_folders, isBelow) ||
           (effect.file.reach == effects::Reach::Below && std::ranges::any_of(m_files, isBelow));
}

bool OwnFiles::isNamedBy(const QString& text) const {
    const QString path = parsePath(text);
    if (path.size() > longestPath && QDir::cleanPath(path).size() > longestPath) {
        return false;
    }
    if (path.startsWith('/') || (path.indexOf(':') == 1 && QDir::isAbsolutePath(path))) {
        return isReachedBy(path);
    }
    return !path.isEmpty() && std::ranges::any_of(m_startingFolders, [&](const QString& folder) {
        return isReachedFrom(folder, path);
    });
}

/// Any word is a relative path, so it counts only if it starts with something that is there. That keeps
/// ordinary text cheap, and harmless even to a server that works inside the home.
bool OwnFiles::isReachedFrom(const QString& folder, const QString& relativePath) const {
    const QString clean = QDir::cleanPath(relativePath);
    const auto firstSegmentExists = [&](const QString& path) {
        return QFileInfo::exists(folder + '/' + path.left(path.indexOf('/')));
    };
    if (firstSegmentExists(relativePath) || (clean != relativePath && firstSegmentExists(clean))) {
        return isReachedBy(folder + '/' + relativePath);
    }
    return m_files.contains(comparable(folder + '/' + clean));
}

/// Some servers leave `..` to the system, and others take it out first.
bool OwnFiles::isReachedBy(const QString& absolutePath) const {
    const auto resolvesToOwnFile = [this](const QString& path) {
        const auto resolved = platform::resolvePath(path);
        return resolved && holds(*resolved);
    };
    const QString clean = QDir::cleanPath(absolutePath);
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
