#include "core/policy/guardrails/path_entry.h"

#include "core/base/text.h"

#include <QRegularExpression>

#include <algorithm>

namespace toolsluice::policy {

namespace {

/// Finds what people write by habit, and .gitignore would take for a name that no file has.
Result<> checkPathSyntax(const QString& text) {
    const QString first = text.section('/', 0, 0);
    // Nearly every entry is like this, and a hook reads a hundred of them for each call.
    if (!text.contains('$') && !text.contains('{') && first != u"." && first != u".." &&
        (first == u"~" || !first.startsWith('~'))) {
        return {};
    }
    static const QRegularExpression home(R"(\A(?:\$HOME|\$\{(?:HOME|home|userHome)\})(?=/|\z))");
    static const QRegularExpression project(
        R"(\A(?:\.|\$PWD|\$\{?(?:project|PROJECT|workspaceFolder)\}?)(?=/|\z))");
    static const QRegularExpression variable(R"((?<!\\)\$\{|\A\$[A-Za-z]|\A~[A-Za-z][\w-]*+/)");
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
    : exact(path.toStdString()), folded(path.toCaseFolded().toStdString()) {}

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
    const QString clean = effects::normalPath(*named);
    forms.emplace_back(clean);
    if (!m_environment.resolvePath || !clean.startsWith('/')) {
        return forms;
    }
    // A link inside a project may have come with it, and must not widen what is allowed.
    const bool keepsLinks =
        !restricts && anchor.startsWith('$') && effects::isWithin(*named, m_environment.project);
    const QString followed = keepsLinks ? m_environment.project : clean;
    if (const std::optional<QString> target = m_environment.resolvePath(followed);
        target && target != followed) {
        forms.emplace_back(effects::normalPath(*target + (keepsLinks ? named->sliced(followed.size()) : "")));
    }
    return forms;
}

Result<PathEntry> PathEntry::parse(const QString& text, Use use) {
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
    const bool isAnchored = text.startsWith('/') || effects::startsWithPlaceholder(text);
    const auto isPattern = [](const QString& step) { return detect::hasWildcard(step); };
    const qsizetype plainCount = std::ranges::find_if(std::as_const(steps), isPattern) - steps.cbegin();
    if (isAnchored) {
        entry.m_anchor =
            (text.startsWith('/') ? "/" : "") + detect::unescapedGlob(steps.first(plainCount).join('/'));
        steps.remove(0, plainCount);
    }
    if (steps.contains(u"..")) {
        return failure(QString(R"("%1" would match nothing, because of its "..".)").arg(shortened(text, 80)));
    }
    if (steps.isEmpty()) {
        return entry;
    }
    entry.m_steps = steps;
    if (use.ignoresCase) {
        steps = steps.join('/').toCaseFolded().split('/');
    }
    const std::string start = isAnchored ? "" : ".*";
    const qsizetype aboveCount = isAnchored ? (steps + QStringList{"**"}).indexOf(u"**") : plainCount;
    const std::string above = regexOfFirstSteps(steps.first(std::min(aboveCount, steps.size() - 1)));
    entry.m_covered = globOfSteps(start + regexOfSteps(steps) + "(?:/.*)?", steps);
    entry.m_above = above.empty() ? std::nullopt : globOfSteps(start + above, steps);
    if (!entry.m_covered || (!above.empty() && !entry.m_above)) {
        return failure(
            QString(R"("%1" has a bad range in brackets, or too many wildcards.)").arg(shortened(text, 80)));
    }
    return entry;
}

QString PathEntry::anchorEntry() const {
    const QString start = effects::startsWithPlaceholder(m_anchor) ? m_anchor.section('/', 0, 0) : QString();
    return start + detect::escapedGlob(m_anchor.sliced(start.size()));
}

bool PathEntry::matches(const ComparedPath& path, const effects::FileDetail& file, Anchors& anchors) const {
    const auto form = m_use.ignoresCase ? &ComparedPath::folded : &ComparedPath::exact;
    const std::string& text = path.*form;
    const bool reachesBelow = m_use.restricts && file.reach != effects::Reach::Itself;
    if (m_anchor.isEmpty()) {
        return text.starts_with('/') ? matchesSteps(text, reachesBelow)
                                     : matchesSteps('/' + text, reachesBelow);
    }
    if (file.isElsewhere) {
        return false;
    }
    return std::ranges::any_of(anchors.formsOf(m_anchor, m_use.restricts), [&](const ComparedPath& anchor) {
        if (reachesBelow && stepsAfter(text, anchor.*form)) {
            return true;
        }
        const std::optional<std::string_view> steps = stepsAfter(anchor.*form, text);
        return steps && matchesSteps(*steps, reachesBelow);
    });
}

bool PathEntry::matchesSteps(std::string_view steps, bool reachesBelow) const {
    return !m_covered || m_covered->matches(steps) || (reachesBelow && m_above && m_above->matches(steps));
}

QString entryForPath(const QString& path, const QString& home) {
    const bool isInHome = home.size() > 1 && effects::isWithin(path, home);
    QString entry =
        isInHome ? '~' + detect::escapedGlob(path.sliced(home.size())) : detect::escapedGlob(path);
    if (entry.endsWith(' ')) {
        entry.replace(entry.size() - 1, 1, "[ ]");
    }
    return entry.startsWith('!') || entry.startsWith('@') ? '\\' + entry : entry;
}

} // namespace toolsluice::policy
