#include "core/store/config/local_environment.h"

#include "core/base/text.h"
#include "core/effects/built_in_tools.h"

#include <QDir>

#include <filesystem>

namespace toolsluice::store {

namespace {

namespace fs = std::filesystem;

/// As in Linux.
constexpr int maxSymlinkHops = 40;

/// Follows one path, step by step.
class PathWalk {
public:
    /// Returns false if the disk cannot tell where the steps lead.
    bool follow(QStringView path) {
        if (path.startsWith('/')) {
            m_resolved.clear();
        }
        for (const QStringView step : path.tokenize(u'/', Qt::SkipEmptyParts)) {
            if (step == u"..") {
                leave();
                m_missingDepth = std::max(m_missingDepth - 1, 0);
            } else if (step != u"." && !enter(step.toString())) {
                return false;
            }
        }
        return true;
    }

    QString result() const { return m_resolved.isEmpty() ? QStringLiteral("/") : m_resolved; }

private:
    void leave() { m_resolved.truncate(std::max<qsizetype>(m_resolved.lastIndexOf('/'), 0)); }

    bool enter(const QString& step) {
        // Nothing is below what is missing, which keeps the time linear in a path's length.
        const QStringList forms = m_missingDepth > 0 ? QStringList() : unicodeFormsOf(step);
        for (const QString& form : forms) {
            const fs::path path((m_resolved + '/' + form).toStdString());
            std::error_code error;
            const fs::file_status status = fs::symlink_status(path, error);
            if (fs::is_symlink(status)) {
                const fs::path target = fs::read_symlink(path, error);
                return !error && ++m_hops <= maxSymlinkHops && follow(toQString(target.generic_string()));
            }
            if (fs::exists(status)) {
                m_resolved += '/' + form;
                return true;
            }
            if (!fs::status_known(status) && form == step) {
                return false;
            }
        }
        m_resolved += '/' + step;
        ++m_missingDepth;
        return true;
    }

    static QStringList unicodeFormsOf(const QString& name) {
        QStringList forms{name};
        for (const auto form : {QString::NormalizationForm_C, QString::NormalizationForm_D}) {
            if (const QString other = name.normalized(form); other != name) {
                forms << other;
            }
        }
        return forms;
    }

    QString m_resolved;
    int m_missingDepth = 0;
    int m_hops = 0;
};

QStringList listLocalFolder(const QString& path, qsizetype maxCount) {
    QStringList names;
    std::error_code error;
    for (fs::directory_iterator entry(path.toStdString(), error);
         !error && entry != fs::directory_iterator() && names.size() < maxCount; entry.increment(error)) {
        names << toQString(entry->path().filename().string());
    }
    return names;
}

} // namespace

std::optional<QString> resolveLocalPath(const QString& absolutePath) {
    PathWalk walk;
    return walk.follow(absolutePath) ? std::optional(walk.result()) : std::nullopt;
}

effects::Environment environmentOf(const mcp::ServerSource& source, const QString& inheritedFolder) {
    const auto* command = std::get_if<mcp::CommandSource>(&source);
    if (command == nullptr) {
        return {.home = QDir::homePath(), .isRemote = true};
    }
    const QString working = command->folder.isEmpty() ? inheritedFolder : absolutePath(command->folder);
    QStringList bases = working.isEmpty() ? QStringList() : QStringList{working};
    for (const QString& argument : command->arguments) {
        // The folder of --root=DIR counts too.
        const QString word = argument.startsWith('-') ? argument.section('=', 1) : argument;
        const bool isKnown =
            !word.isEmpty() && (!working.isEmpty() || word.startsWith('/') || word.startsWith('~'));
        if (const QString path = absolutePath(word, working); isKnown && QFileInfo(path).isDir()) {
            bases << path;
        }
    }
    bases.removeDuplicates();
    return {.home = QDir::homePath(),
            .bases = bases,
            .resolvePath = resolveLocalPath,
            .listFolder = listLocalFolder};
}

effects::Environment environmentOf(const Server& server, const QString& inheritedFolder) {
    effects::Environment environment = environmentOf(server.source, inheritedFolder);
    environment.builtInTools = server.builtIn ? &effects::BuiltInTools::of(server.builtIn->client) : nullptr;
    return environment;
}

} // namespace toolsluice::store
