#include "core/effects/environment.h"

#include <QRegularExpression>

namespace toolsluice::effects {

namespace {

constexpr QStringView projectPlaceholder = u"${project}";

} // namespace

QString projectIn(const QString& folder, const Environment& environment) {
    static const QRegularExpression programs(
        R"(\A.:/(?:windows|program files[^/]*|.*/appdata/local/(?:programs|anthropicclaude))(?:/|\z))");
    const System system = environment.syntax.system;
    const QString path = system == System::Linux ? lexicalPath(folder) : normalPath(folder, system);
    const QString compared = comparablePath(path, system);
    const bool isNone = !isAbsolute(path, system) || isRoot(path) ||
                        compared == comparablePath(lexicalPath(environment.home), system) ||
                        (system == System::Windows && compared.contains(programs));
    return isNone ? QString() : path;
}

Environment startedIn(Environment environment, const QString& folder) {
    if (!folder.isEmpty()) {
        const QString base =
            environment.syntax.isWindows() ? windowsFolderOf(folder, environment.home) : folder;
        environment.project = projectIn(base, environment);
        environment.bases.prepend(base);
        environment.bases.removeDuplicates();
    }
    return environment;
}

bool startsWithPlaceholder(QStringView text) {
    const QStringView step = text.left(text.indexOf('/'));
    const QStringView first = step.left(step.indexOf('\\'));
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

bool isAnchored(QStringView text) {
    return startsWithPlaceholder(text) || isAbsolute(text);
}

QString withPortableStart(const QString& text) {
    static const QRegularExpression home(R"(\A(?:%USERPROFILE%|\$env:USERPROFILE)(?=[/\\]|\z))",
                                         QRegularExpression::CaseInsensitiveOption);
    static const QRegularExpression start(R"(\A(?:(?:~|\$\{project\}|[A-Za-z]:)\\|\\\\[^\\/]++\\\w))");
    // Explorer's "Copy as path" adds quotes.
    if (text.size() > 2 && text.startsWith('"') && text.endsWith('"')) {
        return withPortableStart(text.sliced(1).chopped(1).remove('"'));
    }
    if (!text.contains('\\') && !text.startsWith('%') && !text.startsWith(u"$e", Qt::CaseInsensitive)) {
        return text;
    }
    const QString portable = QString(text).replace(home, "~");
    return portable.contains(start) ? withWindowsRoot(portable) : portable;
}

} // namespace toolsluice::effects
