#include "core/effects/environment.h"

#include <QStringTokenizer>

namespace toolsluice::effects {

namespace {

constexpr QStringView projectPlaceholder = u"${project}";

} // namespace

QString projectIn(const QString& folder, const QString& home) {
    const QString path = lexicalPath(folder);
    return !path.startsWith('/') || path == u"/" || path == lexicalPath(home) ? QString() : path;
}

Environment startedIn(Environment environment, const QString& folder) {
    if (!folder.isEmpty()) {
        environment.project = projectIn(folder, environment.home);
        environment.bases.prepend(folder);
        environment.bases.removeDuplicates();
    }
    return environment;
}

bool startsWithPlaceholder(QStringView text) {
    const QStringView first = text.left(text.indexOf('/'));
    return first == u"~" || first == projectPlaceholder;
}

std::optional<QString> expandPlaceholder(const QString& text, const Environment& environment) {
    if (!startsWithPlaceholder(text)) {
        return text;
    }
    if (text.startsWith('~')) {
        return environment.home.isEmpty() ? text : environment.home + text.sliced(1);
    }
    if (environment.project.isEmpty()) {
        return std::nullopt;
    }
    return environment.project + text.sliced(projectPlaceholder.size());
}

QString lexicalPath(QStringView path) {
    const bool isAbsolute = path.startsWith('/');
    QString clean;
    clean.reserve(path.size() + 1);
    qsizetype depth = 0;
    for (const QStringView step : path.tokenize(u'/', Qt::SkipEmptyParts)) {
        const bool goesUp = step == u"..";
        if (goesUp && depth > 0) {
            clean.truncate(clean.lastIndexOf('/'));
            --depth;
        } else if (goesUp ? !isAbsolute : step != u".") {
            clean.append('/').append(step);
            depth += goesUp ? 0 : 1;
        }
    }
    if (clean.isEmpty()) {
        return isAbsolute ? QStringLiteral("/") : QStringLiteral(".");
    }
    return isAbsolute ? clean : clean.sliced(1);
}

QString normalPath(QStringView path) {
    return lexicalPath(path).normalized(QString::NormalizationForm_C);
}

bool isWithin(QStringView path, QStringView folder) {
    return path.startsWith(folder) &&
           (path.size() == folder.size() || folder.endsWith('/') || path[folder.size()] == '/');
}

} // namespace toolsluice::effects
