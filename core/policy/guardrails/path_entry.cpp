#include "core/policy/guardrails/path_entry.h"

#include "core/base/text.h"

#include <QRegularExpression>

#include <algorithm>

namespace toolsluice::policy {

namespace {

/// Finds what people write by habit, and .gitignore would take for a name that no file has.
Result<> checkPathSyntax(const QString& text) {
    const QString first = text.section('/', 0, 0);
    if (first.startsWith(uR"(\\)") && (first.endsWith('\\') || first.contains('*') || first.contains('?'))) {
        return failure(
            QString(
                R"("%1" would match nothing. Start it with a drive, or with a whole share such as "\\nas\team".)")
                .arg(shortened(text, 80)));
    }
    // Nearly every entry is like this, and a hook reads a hundred of them for each call.
    if (!text.contains('$') && !text.contains('{') && !text.startsWith('%') && first != u"." &&
        first != u".." && (first == u"~" || !first.startsWith('~'))) {
        return {};
    }
    static const QRegularExpression home(R"(\A(?:\$HOME|\$\{(?:HOME|home|userHome)\})(?=/|\z))");
    static const QRegularExpression project(
        R"(\A(?:\.|\$PWD|\$\{?(?:project|PROJECT|workspaceFolder)\}?)(?=/|\z))");
    static const QRegularExpression variable(R"((?<!\\)\$\{|\A\$[A-Za-z]|\A%\w++%|\A~[A-Za-z][\w-]*+/)");
    static const QRegularExpression braces(R"((?<!\\)\{[^{},]*+,[^{}]*+\})");
    const QString quoted = '"' + shortened(text, 80) + '"';
    const auto meant = [&](const QString& other) {
        return failure(
            QString(R"(%1 would match nothing. Did you mean "%2"?)").arg(quoted, shortened(other, 90)));
    };
    const QString rest = effects::startsWithPlaceholder(text) ? '/' + text.section('/', 1) : text;
    if (rest.contains(home) || rest.contains(project)) {
        return meant(QString(rest).replace(project, "${project}").replace(home, "~"));
    }
    if (const QString name = first.toUpper(); name == u"%APPDATA%" || name == u"%LOCALAPPDATA%") {
        return meant((name == u"%APPDATA%" ? "~/AppData/Roaming" : "~/AppData/Local") +
                     text.sliced(first.size()));
    }
    if (rest.section('/', 0, 0) == u"..") {
        return meant("${project}/" + text);
    }
    if (rest.contains(variable)) {
        return failure(quoted +
                       R"( would match nothing. Only "~" and "${project}" stand for a folder, and only )"
                       "at the start.");
    }
    if (text.contains(braces)) {
        return failure(quoted +
                       " would match nothing, since braces are plain text. Write an entry for each.");
    }
    return {};
}

qsizetype plainCountOf(const QStringList& steps) {
    return std::ranges::find_if(steps, [](const QString& step) { return detect::hasWildcard(step); }) -
           steps.cbegin();
}

std::string regexOfSteps(const QStringList& steps) {
    std::string regex;
    for (const QString& step : steps) {
        regex += step == u"**" ? "(?:/[^/]*)*" : '/' + detect::regexOfGlob(step);
    }
    return regex;
}

/// Matches the first one, two or more of `steps`. Empty if there are none.
std::string regexOfFirstSteps(const QStringList& steps) {
    std::string regex;
    for (qsizetype count = 1; count <= steps.size(); ++count) {
        regex += (count == 1 ? "" : "(?:") + regexOfSteps({steps[count - 1]});
    }
    for (qsizetype count = 1; count < steps.size(); ++count) {
        regex += ")?";
    }
    return regex;
}

/// `regex` matches at least the first of `steps`. A short ASCII entry with only stars cannot be a bad
/// pattern.
std::optional<detect::Glob> globOfSteps(const std::string& regex, const QStringList& steps) {
    constexpr qsizetype maxPlainLength = 64;
    const QString whole = steps.join('/');
    const auto isPlain = [](QChar each) {
        return each.unicode() < 0x80 && !QStringView(u"[?\\").contains(each);
    };
    if (whole.size() > maxPlainLength || !std::ranges::all_of(whole, isPlain)) {
        return detect::Glob::compile(regex);
    }
    return detect::Glob::deferred(
        regex, std::ranges::max(steps.first().split('*'), {}, &QString::size).toStdString());
}

/// "/a/b" after "/a" is "/b". Nothing unless `path` is `folder` or below it.
std::optional<std::string_view> stepsAfter(std::string_view folder, std::string_view path) {
    folder = folder == "/" ? "" : folder;
    if (!path.starts_with(folder)) {
        return std::nullopt;
    }
    const std::string_view steps = path == "/" ? "" : path.substr(folder.size());
    const bool isBelow = steps.starts_with('/') || (steps.empty() && !path.empty());
    return isBelow ? std::optional(steps) : std::nullopt;
}

} // namespace

ComparedPath::ComparedPath(const QString& path)
    : exact(path.toStdString()), folded(effects::foldedPath(path).toStdString()) {}

const std::vector<ComparedPath>& Anchors::formsOf(const QString& anchor, bool restricts) {
    auto& known = m_forms.at(restricts ? 1 : 0);
    if (const auto found = known.constFind(anchor); found != known.cend()) {
        return *found;
    }
    std::vector<ComparedPath>& forms = known[anchor];
    const std::optional<QString> named = effects::expandPlaceholder(anchor, m_environment);
    if (!named) {
        return forms;
    }
    // A drive means nothing on another system.
    if (system() != System::Windows && !effects::windowsRootOf(anchor).isEmpty()) {
        return forms;
    }
    const QString clean = effects::normalPath(*named, system());
    forms.emplace_back(clean);
    if (!m_environment.resolvePath || !effects::isAbsolute(clean, system())) {
        return forms;
    }
    // A link inside a project may have come with it, and must not widen what is allowed.
    const bool keepsLinks =
        !restricts && anchor.startsWith('$') && effects::isWithin(*named, m_environment.project);
    const QString followed = keepsLinks ? m_environment.project : clean;
    if (const std::optional<QString> target = m_environment.resolvePath(followed);
        target && target != followed) {
        forms.emplace_back(
            effects::normalPath(*target + (keepsLinks ? named->sliced(followed.size()) : ""), system()));
    }
    return forms;
}

QString portableEntryOf(const QString& text) {
    // A backslash that makes nothing plain is a slash, and then so are the others.
    static const QRegularExpression separator(R"(\A(?:[^\\]|\\[^\w])*+\\|\A%\w++%\\)",
                                              QRegularExpression::UseUnicodePropertiesOption);
    const QString portable = effects::withPortableStart(text);
    const bool isOfWindows =
        text.contains('\\') && (portable.count('\\') < text.count('\\') || portable.contains(separator));
    // Nobody writes a range of characters in such a path, but folders do have brackets in their names.
    return isOfWindows ? effects::withWindowsRoot(portable).replace('[', R"(\[)") : portable;
}

Result<PathEntry> PathEntry::parse(const QString& written, Use use) {
    const QString text = portableEntryOf(written);
    if (const Result<> valid = checkPathSyntax(text); !valid) {
        return failure(valid.error());
    }
    PathEntry entry;
    entry.m_use = use;
    QStringList steps = text.normalized(QString::NormalizationForm_C).split('/', Qt::SkipEmptyParts);
    steps.removeAll(u".");
    // A folder covers all below it anyway.
    while (steps.size() > 1 && steps.last() == u"**") {
        steps.removeLast();
    }
    const bool isAnchored = effects::isAnchored(text);
    if (isAnchored) {
        const QString root = effects::windowsRootOf(text).isEmpty() ? QString() : steps.takeFirst();
        const QStringList plain = steps.first(plainCountOf(steps));
        const bool needsSlash = text.startsWith('/') || (!root.isEmpty() && !plain.isEmpty());
        entry.m_anchor = root + (needsSlash ? "/" : "") + detect::unescapedGlob(plain.join('/'));
        steps.remove(0, plain.size());
    }
    if (steps.contains(u"..")) {
        return failure(QString(R"("%1" would match nothing, because of its "..".)").arg(shortened(text, 80)));
    }
    if (steps.isEmpty()) {
        return entry;
    }
    entry.m_steps = steps;
    const std::optional<Patterns> folded =
        compile(effects::foldedPath(steps.join('/')).split('/'), isAnchored);
    const std::optional<Patterns> exact = use.ignoresCase ? Patterns() : compile(steps, isAnchored);
    if (!exact || (!folded && use.ignoresCase)) {
        return failure(
            QString(R"("%1" has a bad range in brackets, or too many wildcards.)").arg(shortened(text, 80)));
    }
    entry.m_exact = *exact;
    entry.m_folded = folded.value_or(*exact);
    return entry;
}

std::optional<PathEntry::Patterns> PathEntry::compile(const QStringList& steps, bool isAnchored) {
    const std::string start = isAnchored ? "" : ".*";
    const qsizetype aboveCount =
        isAnchored ? (steps + QStringList{"**"}).indexOf(u"**") : plainCountOf(steps);
    const std::string above = regexOfFirstSteps(steps.first(std::min(aboveCount, steps.size() - 1)));
    const Patterns patterns{globOfSteps(start + regexOfSteps(steps) + "(?:/.*)?", steps),
                            above.empty() ? std::nullopt : globOfSteps(start + above, steps)};
    return patterns.covered && (above.empty() || patterns.above) ? std::optional(patterns) : std::nullopt;
}

QString PathEntry::anchorEntry() const {
    const QString start = effects::startsWithPlaceholder(m_anchor) ? m_anchor.section('/', 0, 0) : QString();
    return start + detect::escapedGlob(m_anchor.sliced(start.size()));
}

bool PathEntry::matches(const ComparedPath& path, const effects::FileDetail& file, Anchors& anchors) const {
    const bool isOnWindows = anchors.system() == System::Windows;
    const bool ignoresCase = m_use.ignoresCase || isOnWindows;
    const auto form = ignoresCase ? &ComparedPath::folded : &ComparedPath::exact;
    const Patterns& patterns = ignoresCase ? m_folded : m_exact;
    std::string_view text = path.*form;
    const bool reachesBelow = m_use.restricts && file.reach != effects::Reach::Itself;
    if (m_anchor.isEmpty()) {
        return text.starts_with('/') ? patterns.match(text, reachesBelow)
                                     : patterns.match('/' + path.*form, reachesBelow);
    }
    if (file.isElsewhere) {
        return false;
    }
    // "/" is the root of every drive. Only a stricter answer holds for every share too.
    if (isOnWindows && m_anchor.startsWith('/') &&
        (text.starts_with('\\') ? m_use.restricts || m_anchor == u"/" : text.find(':') == 1)) {
        text = text.find('/') == std::string_view::npos ? "/" : text.substr(text.find('/'));
    }
    return std::ranges::any_of(anchors.formsOf(m_anchor, m_use.restricts), [&](const ComparedPath& anchor) {
        if (reachesBelow && stepsAfter(text, anchor.*form)) {
            return true;
        }
        const std::optional<std::string_view> steps = stepsAfter(anchor.*form, text);
        return steps && patterns.match(*steps, reachesBelow);
    });
}

bool PathEntry::Patterns::match(std::string_view steps, bool reachesBelow) const {
    return !covered || covered->matches(steps) || (reachesBelow && above && above->matches(steps));
}

QString entryForPath(const QString& path, const QString& home) {
    const bool isInHome = home.size() > 1 && effects::isWithin(path, home);
    if (!isInHome && effects::windowsRootOf(path).size() > 2) {
        // After a share, a backslash would be a slash, and brackets are plain.
        return path;
    }
    QString entry =
        isInHome ? '~' + detect::escapedGlob(path.sliced(home.size())) : detect::escapedGlob(path);
    if (entry.endsWith(' ')) {
        entry.replace(entry.size() - 1, 1, "[ ]");
    }
    return entry.startsWith('!') || entry.startsWith('@') ? '\\' + entry : entry;
}

} // namespace toolsluice::policy
