#include "core/sandbox/files/path_finder.h"

#include "core/detect/glob.h"

#include <QDir>

namespace toolsluice::sandbox {

QStringList PathFinder::namesIn(const QString& folder) {
    if (!m_names.contains(folder)) {
        m_names[folder] = QDir(folder).entryList(
            QDir::AllEntries | QDir::Hidden | QDir::System | QDir::NoDotAndDotDot, QDir::NoSort);
    }
    return m_names.value(folder);
}

QStringList PathFinder::findPlain(const QString& path) {
    if (const QFileInfo file(path); file.exists() || file.isSymLink()) {
        return {path};
    }
    QStringList found;
    const QString wanted = fileNameOf(path).normalized(QString::NormalizationForm_C);
    for (const QString& folder : path.size() > 1 ? findPlain(parentOf(path)) : QStringList()) {
        for (const QString& name : namesIn(folder)) {
            if (name.normalized(QString::NormalizationForm_C).compare(wanted, Qt::CaseInsensitive) == 0) {
                found << QDir(folder).filePath(name);
            }
        }
    }
    return found;
}

QStringList PathFinder::find(const QString& anchor, const QStringList& steps) {
    QStringList found = findPlain(anchor);
    for (const QString& step : steps) {
        const auto glob =
            found.isEmpty() ? std::nullopt : detect::Glob::compile(detect::regexOfGlob(step.toCaseFolded()));
        for (const QString& folder : std::exchange(found, {})) {
            for (const QString& name : namesIn(folder)) {
                if (glob && glob->matches(
                                name.normalized(QString::NormalizationForm_C).toCaseFolded().toStdString())) {
                    found << QDir(folder).filePath(name);
                }
            }
        }
    }
    return found;
}

} // namespace toolsluice::sandbox
