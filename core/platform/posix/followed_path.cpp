#include "core/platform/followed_path.h"

#include "core/base/text.h"

#include <filesystem>

namespace toolsluice::platform {

namespace {

namespace fs = std::filesystem;

/// As in Linux.
constexpr std::size_t maxSymlinkHops = 40;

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

    FollowedPath result() && {
        return {m_resolved.isEmpty() ? QStringLiteral("/") : m_resolved, std::move(m_links)};
    }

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
                const QString target = toQString(fs::read_symlink(path, error).generic_string());
                m_links.push_back({m_resolved + '/' + form, target});
                return !error && m_links.size() <= maxSymlinkHops && follow(target);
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
    std::vector<SymbolicLink> m_links;
};

} // namespace

std::optional<FollowedPath> followPath(const QString& absolutePath) {
    PathWalk walk;
    return walk.follow(absolutePath) ? std::optional(std::move(walk).result()) : std::nullopt;
}

} // namespace toolsluice::platform
