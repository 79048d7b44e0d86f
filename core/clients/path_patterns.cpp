#include "core/clients/path_patterns.h"

#include "core/platform/paths.h"

#include <QDir>

namespace toolsluice::clients {

namespace {

QString startOf(const QString& pattern) {
    return pattern.section('/', 0, 0);
}

} // namespace

PathFinder::PathFinder(const QProcessEnvironment& environment, LookObserver onLook)
    : m_environment(environment), m_onLook(std::move(onLook)) {}

QStringList PathFinder::find(const PathPattern& pattern, const Client& client, const QString& project) {
    for (const QString& choice : pattern) {
        const QStringList bases = basesOf(startOf(choice), client, project);
        QStringList found;
        for (const QString& base : bases) {
            found << findBelow(base, choice.section('/', 1));
        }
        if (!bases.isEmpty()) {
            return found;
        }
    }
    return {};
}

QStringList PathFinder::findBelow(const QString& folder, const QString& path) {
    if (!path.contains('*')) {
        const QString whole = QDir::cleanPath(folder + '/' + path);
        return exists(whole) ? QStringList{whole} : QStringList();
    }
    const QString step = startOf(path);
    const QString rest = path.section('/', 1);
    if (!step.contains('*')) {
        return findBelow(folder + '/' + step, rest);
    }
    QStringList found;
    const QDir::Filters kinds =
        QDir::Dirs | (rest.isEmpty() ? QDir::Files : QDir::Dirs) | QDir::Hidden | QDir::NoDotAndDotDot;
    for (const QString& name :
         exists(folder) ? QDir(folder).entryList({step}, kinds, QDir::Name) : QStringList()) {
        found << findBelow(folder + '/' + name, rest);
    }
    return found;
}

QString PathFinder::homeOf(const Client& client) {
    for (const QString& choice : client.home) {
        if (const QStringList bases = basesOf(startOf(choice), client, {}); !bases.isEmpty()) {
            return QDir::cleanPath(QDir(bases.first()).absoluteFilePath(choice.section('/', 1)));
        }
    }
    return {};
}

bool PathFinder::exists(const QString& path) {
    if (!m_exists.contains(path)) {
        if (m_onLook) {
            m_onLook(path);
        }
        const QFileInfo file(path);
        m_exists[path] = file.exists() || file.isSymLink();
    }
    return m_exists[path];
}

QStringList PathFinder::basesOf(const QString& start, const Client& client, const QString& project) {
    const QString home = platform::homeFolderOf(m_environment);
    const QString config = platform::appConfigFolderOf(m_environment);
    QStringList bases;
    if (start.isEmpty()) {
        bases << m_environment.value("TOOLSLUICE_SYSTEM_ROOT") + '/';
    } else if (start == u"~") {
        bases << home;
    } else if (start == u"{config}") {
        bases << config;
    } else if (start == u"{xdg}") {
        const QString chosen = m_environment.value("XDG_CONFIG_HOME");
        bases << (chosen.isEmpty() ? home + "/.config" : chosen);
    } else if (start == u"{editors}") {
        for (const char* editor : {"Code", "Code - Insiders", "VSCodium", "Cursor", "Windsurf"}) {
            bases << config + '/' + editor + "/User";
        }
        bases << home + "/.vscode-server/data/User";
    } else if (start == u"{home}") {
        bases = find(client.home, client, {});
    } else if (start == u"{project}") {
        bases << project;
    } else if (start.startsWith('{')) {
        bases = parentsOf(project, start == u"{checkout}");
    } else {
        bases << m_environment.value(start.sliced(1));
    }
    bases.removeAll(QString());
    return bases;
}

QStringList PathFinder::parentsOf(const QString& project, bool endsAtCheckout) {
    QStringList folders;
    for (QString folder = project; !folder.isEmpty() && !folders.contains(folder);
         folder = QFileInfo(folder).path()) {
        folders << folder;
        if (endsAtCheckout && QFileInfo::exists(folder + "/.git")) {
            return folders;
        }
    }
    return endsAtCheckout ? folders.mid(0, 1) : folders;
}

bool isInProject(const PathPattern& pattern) {
    return QStringList{"{project}", "{parents}", "{checkout}"}.contains(startOf(pattern.first()));
}

std::optional<QString> projectOfFile(const PathPattern& pattern, const QString& path) {
    if (!isInProject(pattern)) {
        return std::nullopt;
    }
    const QString ending = pattern.first().section('/', 1);
    const qsizetype steps = ending.count('/') + 1;
    const QString last = path.section('/', -steps);
    const bool fits =
        ending.contains('*')
            ? last.contains(QRegularExpression(QRegularExpression::wildcardToRegularExpression(ending)))
            : last == ending;
    return fits ? std::optional(path.section('/', 0, -steps - 1)) : std::nullopt;
}

} // namespace toolsluice::clients
