#include "gui/state/draft_layers.h"

#include "core/platform/paths.h"
#include "core/store/policies/layer_files.h"

#include <QDir>

namespace toolsluice::gui {

QString withTilde(const QString& path) {
    const QString home = platform::homeFolder();
    return home.size() > 1 && effects::isWithin(path, home) ? '~' + path.sliced(home.size()) : path;
}

DraftLayers::DraftLayers(store::Home home, QObject* parent) : QObject(parent), m_home(std::move(home)) {
    connect(&m_watcher, &platform::PathWatcher::mayHaveChanged, this, &DraftLayers::read);
}

void DraftLayers::follow(const QString& path, const QStringList& extends) {
    if (path != m_path || extends != m_extends) {
        m_path = path;
        m_extends = extends;
        read();
    }
}

QString DraftLayers::entryFor(const QString& file) const {
    const QString folder = store::extendedPath(m_path, ".");
    const QString realConfigFolder = QFileInfo(m_home.configFolder()).canonicalFilePath();
    if (effects::isWithin(folder, m_home.configFolder()) ||
        (!realConfigFolder.isEmpty() && effects::isWithin(folder, realConfigFolder))) {
        return withTilde(file);
    }
    const QString relative = QDir(folder).relativeFilePath(file);
    return relative.startsWith('~') ? "./" + relative : relative;
}

QStringList DraftLayers::rebased(QStringList extends, const QString& holderPath) const {
    for (QString& entry : extends) {
        if (const QString file = store::extendedPath(holderPath, entry);
            file != store::extendedPath(m_path, entry)) {
            entry = entryFor(file);
        }
    }
    return extends;
}

Result<std::vector<policy::Layer>> DraftLayers::shared(const QStringList& extends) const {
    return store::sharedLayersOf(m_path, {.extends = extends});
}

bool DraftLayers::namesSameFile(const QString& entry, const QString& onePath, const QString& otherPath) {
    return store::extendedPath(onePath, entry) == store::extendedPath(otherPath, entry);
}

void DraftLayers::read() {
    QStringList paths = store::managedPolicyPaths() << m_home.machinePolicyPath();
    QStringList unreadable;
    QStringList problems;
    // This reader never fails, so that one bad file does not hide the layers after it.
    const store::PolicyReader readFile = [&](const QString& path) {
        store::LivePolicy& file = m_files.try_emplace(path, path).first->second;
        const Result<policy::CompiledPolicy> current = file.current();
        paths << path;
        if (file.problem()) {
            unreadable << path;
            problems << file.problem()->message;
            return policy::CompiledPolicy();
        }
        return current.value_or(policy::CompiledPolicy());
    };
    Result<policy::Layers> found =
        store::layersAround(m_home, m_path, policy::CompiledPolicy({.extends = m_extends}), readFile);
    if (!found) {
        problems << found.error().message;
        found = store::layersAround(m_home, m_path, policy::CompiledPolicy(), readFile);
    }
    std::vector<policy::Layer> others = found.value_or(policy::Layers()).all();
    others.pop_back();
    std::erase_if(others, [&](const policy::Layer& layer) { return unreadable.contains(layer.path); });
    std::erase_if(m_files, [&](const auto& file) { return !paths.contains(file.first); });
    paths.removeDuplicates();
    problems.removeDuplicates();
    m_watcher.watchAll(paths);

    const policy::CompiledPolicy none;
    if (problems.join('\n') != m_problem || policy::Layers(none, others) != policy::Layers(none, m_others)) {
        m_others = std::move(others);
        m_problem = problems.join('\n');
        emit changed();
    }
}

} // namespace toolsluice::gui
