#include "core/effects/values.h"

#include "core/base/text.h"
#include "core/effects/commands/command_line.h"
#include "core/effects/hosts.h"
#include "core/effects/names.h"
#include "core/effects/patch.h"
#include "core/effects/paths/file_locator.h"

#include <QRegularExpression>
#include <QUrl>

#include <algorithm>

namespace toolsluice::effects {

namespace {

/// Of a branch, a repository or a list of recipients.
constexpr qsizetype maxNamesLength = 65'536;

void appendEffects(Effects& effects, Effects more) {
    std::ranges::move(more, std::back_inserter(effects));
}

Effects tooLongName(EffectKind kind, const QString& text) {
    return {{.kind = kind, .text = shortened(text, 80), .unclear = "it is over 65,536 characters long"}};
}

Effects asPossible(Effects effects) {
    for (Effect& effect : effects) {
        effect.isPossible = true;
    }
    return effects;
}

/// Without the white space and quotes that some servers strip.
QString stripped(QStringView text) {
    const auto isPadding = [](QChar each) {
        return each.isSpace() || each == QChar::ByteOrderMark || each == '"' || each == '\'';
    };
    while (!text.isEmpty() && isPadding(text.front())) {
        text = text.sliced(1);
    }
    while (!text.isEmpty() && isPadding(text.back())) {
        text.chop(1);
    }
    return text.toString();
}

Effects filesNamed(QStringList readings, EffectKind kind) {
    readings.removeDuplicates();
    Effects files;
    for (const QString& reading : readings) {
        files.push_back({.kind = kind, .text = reading});
    }
    return files;
}

/// A server may parse the URL, or only cut off its scheme.
Effects readFileUrl(const QString& url, EffectKind kind) {
    static const QRegularExpression start(R"(\Afile:(?://(?:localhost(?=/))?)?)",
                                          QRegularExpression::CaseInsensitiveOption);
    static const QRegularExpression end(R"([\t\r\n]|[?#].*+)",
                                        QRegularExpression::DotMatchesEverythingOption);
    const QString rest = QString(url).remove(start);
    const QString decoded = QUrl::fromPercentEncoding(rest.toUtf8());
    QString parsed = QString(rest).remove(end).replace('\\', '/');
    // What follows "file://" is a host, and after "file:" alone the path starts at the root.
    if (!parsed.startsWith('/')) {
        parsed = '/' + (url.mid(5, 2) == u"//" ? parsed.section('/', 1) : parsed);
    }
    return filesNamed({QUrl::fromPercentEncoding(parsed.toUtf8()), decoded}, kind);
}

Effects readPath(const QString& text, EffectKind kind) {
    const QString bare = stripped(text);
    const bool isWebUrl = startsLikeWebUrl(bare);
    if (isWebUrl || isFileUrl(bare)) {
        Effects effects = isWebUrl ? readHosts(bare) : readFileUrl(bare, kind);
        // A server that knows no URLs would take it for a relative path.
        if (text.contains(u"/..")) {
            effects.push_back({.kind = kind, .text = text});
        }
        return effects;
    }
    QStringList readings{text, bare};
    for (const QStringView home : {u"$HOME/", u"${HOME}/"}) {
        if (bare.startsWith(home)) {
            readings << "~/" + bare.sliced(home.size());
        }
    }
    return filesNamed(readings, kind);
}

Effects readUrl(const QString& text, EffectKind fileKind) {
    // A browser opens the URL that follows this scheme.
    static const QRegularExpression viewer(R"(\A(?:view-source:\s*+)++)",
                                           QRegularExpression::CaseInsensitiveOption);
    const QString url = stripped(text).remove(viewer);
    if (isFileUrl(url)) {
        return readFileUrl(url, fileKind);
    }
    // Many tools that take a URL take a path too.
    const bool isHomePath = url.startsWith(u"~/");
    Effects effects = isHomePath ? Effects() : readHosts(url);
    if (!url.isEmpty() && !url.contains(':') && (effects.empty() || url.startsWith('.'))) {
        appendEffects(effects, asPossible(filesNamed({url}, fileKind)));
    }
    return effects;
}

Effects readIfUrl(const QString& text, EffectKind fileKind) {
    const QStringView start = QStringView(text).trimmed();
    if (!startsLikeWebUrl(start) && !start.startsWith(u"file:/", Qt::CaseInsensitive)) {
        return {};
    }
    // Prose can start with a URL, and a URL can hold a space.
    const qsizetype end = start.indexOf(' ');
    Effects effects =
        readUrl(end >= 0 && startsLikeWebUrl(start) ? start.first(end).toString() : text, fileKind);
    return end < 0 ? effects : asPossible(std::move(effects));
}

/// The URLs in one word of prose. One that is the whole word is not cut, since a parser would read on.
QStringList urlsInWord(QStringView word) {
    const auto isInScheme = [](QChar each) { return each.unicode() < 128 && each.isLetterOrNumber(); };
    const auto endsUrl = [](QChar each) { return QStringView(u"()[]<>\"'`").contains(each); };
    while (!word.isEmpty() && word.front() < ' ') {
        word = word.sliced(1);
    }
    if (isAmong(word.left(word.indexOf(u':')).toString().toLower(), {u"http", u"https", u"file"})) {
        return {word.toString()};
    }
    QStringList urls;
    for (qsizetype at = word.indexOf(u"://"); at >= 0; at = word.indexOf(u"://")) {
        qsizetype start = at;
        while (start > 0 && isInScheme(word[start - 1])) {
            --start;
        }
        const qsizetype end = std::find_if(word.begin() + at, word.end(), endsUrl) - word.begin();
        urls << word.sliced(start, end - start).toString();
        word = word.sliced(end);
    }
    return urls;
}

Effects readUrlOfProse(QString url, EffectKind fileKind) {
    while (!url.isEmpty() && QStringView(u".,;:!?*)>\"'`").contains(url.back())) {
        url.chop(1);
    }
    if (url.mid(url.indexOf(':')) == u"://" || url.startsWith(':') || !url.contains(':')) {
        return {};
    }
    if (isFileUrl(url) || url.startsWith(u"http", Qt::CaseInsensitive)) {
        return readUrl(url, fileKind);
    }
    // Another scheme is more likely spoken of than fetched.
    Effects hosts = readHosts(url);
    std::erase_if(hosts, [](const Effect& host) { return host.isUnclear(); });
    return asPossible(std::move(hosts));
}

/// As Gemini CLI reads its fetch prompt: each word that holds "://", with JavaScript's white space between.
Effects readUrlsInProse(QStringView text, EffectKind fileKind) {
    constexpr qsizetype maxUrls = 1000;
    const auto endsWord = [](QChar each) {
        return (each.isSpace() && each != u'\x85') || each == QChar::ByteOrderMark;
    };
    Effects effects;
    for (qsizetype count = 0; !text.isEmpty();) {
        const QStringView word = text.first(std::ranges::find_if(text, endsWord) - text.begin());
        text = text.mid(word.size() + 1);
        for (const QString& url : word.contains(u"://") ? urlsInWord(word) : QStringList()) {
            if (++count > maxUrls) {
                for (const EffectKind kind : {EffectKind::Host, fileKind}) {
                    effects.push_back({.kind = kind, .unclear = "the text holds over 1,000 URLs"});
                }
                return effects;
            }
            appendEffects(effects, readUrlOfProse(url, fileKind));
        }
    }
    return effects;
}

Effects readPatch(const QString& text) {
    Effects files = filesNamed(pathsInPatch(text), EffectKind::Write);
    if (files.empty()) {
        files.push_back({.kind = EffectKind::Write, .unclear = "the patch names no file that can be read"});
    }
    return files;
}

Effects readStatements(const QString& text) {
    const detect::SqlReading reading = detect::readSql(text);
    Effects effects;
    for (const detect::SqlStatement& statement : reading.statements) {
        for (const detect::SqlKind kind : statement.kinds) {
            effects.push_back({.kind = EffectKind::Sql, .text = statement.text, .sqlKind = kind});
        }
    }
    if (!reading.unclear.isEmpty()) {
        effects.push_back({.kind = EffectKind::Sql, .text = text, .unclear = reading.unclear});
    }
    return effects;
}

/// On Windows a URL may also be a path with a drive, and a `file:` URL's host may be a drive or a server.
Effects withWindowsFiles(Effects effects, std::optional<Role> role, const QString& text,
                         EffectKind fileKind) {
    static const QRegularExpression withHost(R"(\Afile:[/\\]{2}(?!localhost/)(?=[^/\\]))",
                                             QRegularExpression::CaseInsensitiveOption);
    if (role == Role::Url && isAbsolute(withWindowsRoot(text), System::Windows)) {
        // A browser takes a leading // for a host.
        appendEffects(effects, filesNamed({text}, fileKind));
        std::erase_if(effects, [&](const Effect& each) { return !each.isFile() && text[1] == ':'; });
    }
    const auto file = std::ranges::find_if(effects, &Effect::isFile);
    if (const auto start = withHost.match(text); start.hasMatch() && file != effects.end()) {
        const QString rest = readAsUrlPath(text.sliced(start.capturedLength()));
        file->text = isAbsolute(rest) ? rest : "//" + rest;
    }
    return effects;
}

} // namespace

std::optional<EffectKind> kindOfEffects(Role role) {
    constexpr std::array<std::optional<EffectKind>, allRoles.size()> kinds{
        EffectKind::Read,  EffectKind::Write, EffectKind::Read, EffectKind::Command, EffectKind::Sql,
        EffectKind::Host,  EffectKind::Repo,  std::nullopt,     EffectKind::Branch,  EffectKind::Recipient,
        EffectKind::Write, EffectKind::Host,  std::nullopt};
    return kinds.at(static_cast<std::size_t>(role));
}

bool isFileUrl(QStringView text) {
    return text.startsWith(u"file:", Qt::CaseInsensitive);
}

Effects readText(std::optional<Role> role, const QString& text, EffectKind fileKind, Syntax syntax) {
    if (syntax.isWindows() && role != Role::Command) {
        return withWindowsFiles(readText(role, text, fileKind), role, stripped(text), fileKind);
    }
    if (!role) {
        return readIfUrl(text, fileKind);
    }
    if ((role == Role::Branch || role == Role::Recipient) && text.size() > maxNamesLength) {
        return tooLongName(*kindOfEffects(*role), text);
    }
    switch (*role) {
    case Role::Read:
    case Role::Write:
        return readPath(text, *kindOfEffects(*role));
    case Role::Cwd:
        return text.isEmpty() ? Effects() : readPath(text, EffectKind::Read);
    case Role::Command:
        return normalised(readCommandLine(text, syntax));
    case Role::Sql:
        return readStatements(text);
    case Role::Url:
        return readUrl(text, fileKind);
    case Role::Repo:
        return readRepository({}, text);
    case Role::Branch:
        return readBranch(text);
    case Role::Recipient:
        return readRecipients(text);
    case Role::Patch:
        return readPatch(text);
    case Role::Links:
        return readUrlsInProse(text, fileKind);
    case Role::Owner:
    case Role::None:
        break;
    }
    return {};
}

Effects readFileFilter(const QString& filter) {
    constexpr qsizetype maxFilterLength = 1024;
    constexpr qsizetype maxAlternatives = 256;
    static const QRegularExpression braces(R"(\{([^{}]*+)\})");
    static const QRegularExpression separators(R"([\s,|]++)");
    // Not every tool knows this syntax, so the text also counts as it stands.
    Effects files =
        filter.startsWith('!') && !filter.contains(u"..") ? Effects() : readPath(filter, EffectKind::Read);
    QStringList open{filter};
    for (qsizetype at = 0; at < open.size(); ++at) {
        const QString text = open[at];
        if (filter.size() > maxFilterLength || open.size() > maxAlternatives) {
            files.push_back({.text = shortened(filter, 80), .unclear = "its filter is too long to expand"});
            break;
        }
        if (const QRegularExpressionMatch group = braces.match(text); group.hasMatch()) {
            for (const QString& choice : group.captured(1).split(',')) {
                open << text.first(group.capturedStart()) + choice + text.sliced(group.capturedEnd());
            }
            continue;
        }
        QStringList parts = text.split(separators, Qt::SkipEmptyParts);
        parts.removeIf([](const QString& part) { return part.startsWith('!'); });
        for (const QString& part : parts) {
            appendEffects(files, part == filter ? Effects() : filesNamed({part}, EffectKind::Read));
            // Here a star matches nothing at the start of a name too, so "*.env" is ".env".
            if (const QString name = part.section('/', -1); name.startsWith(u"*.")) {
                appendEffects(files, asPossible(filesNamed({name.sliced(1)}, EffectKind::Read)));
            }
        }
    }
    return files;
}

Effects readRepository(const QString& owner, const QString& name) {
    static const QRegularExpression server(R"(\A(?:[a-z+]++://[^/]*+/|git@[^:/]++:))",
                                           QRegularExpression::CaseInsensitiveOption);
    const QString text = name.trimmed();
    if (text.isEmpty()) {
        return {};
    }
    if (text.size() > maxNamesLength) {
        return tooLongName(EffectKind::Repo, text);
    }
    Effects effects = startsLikeWebUrl(text) ? readHosts(text) : Effects();
    if (owner.isEmpty() || text.contains('/')) {
        effects.push_back(repositoryNamed(QString(text).remove(server)));
    }
    if (!owner.isEmpty()) {
        // A server may join the two into a URL, where further segments name a place in the repository.
        const QString joined = owner.trimmed() + '/' + text;
        Effect repository = repositoryNamed(joined);
        if (joined.count('/') > 1) {
            repository.text = repository.text.section('/', 0, 1);
            repository.unclear = "its owner or its name holds a slash";
        }
        effects.push_back(repository);
    }
    return effects;
}

Effects readSearch(const QString& query) {
    static const QRegularExpression qualifier(R"((?<![\w-])(repo|org|user|owner):"?([^\s"()]++))",
                                              QRegularExpression::CaseInsensitiveOption);
    Effects repositories;
    Effects owners;
    for (const QRegularExpressionMatch& match : qualifier.globalMatch(query)) {
        for (const QString& name : match.captured(2).split(',', Qt::SkipEmptyParts)) {
            if (match.captured(1).toLower() != u"repo") {
                owners.push_back({.kind = EffectKind::Repo, .text = name + "/*"});
            } else if (name.contains('/')) {
                repositories.push_back(repositoryNamed(name));
            }
        }
    }
    // Beside a repository, an owner widens the search. Alone, "user:" means something else to most servers.
    if (!repositories.empty()) {
        appendEffects(repositories, std::move(owners));
    }
    return repositories;
}

Effects normalised(Effects ofCommand) {
    Effects effects;
    effects.reserve(ofCommand.size());
    for (Effect& effect : ofCommand) {
        if (effect.kind == EffectKind::Branch) {
            effect.text = shortBranchName(effect.text);
        }
        Effects hosts = effect.kind == EffectKind::Host ? readHosts(effect.text) : Effects();
        for (Effect& host : hosts) {
            host.isPossible = effect.isPossible;
            host.unclear = effect.isUnclear() ? effect.unclear : host.unclear;
        }
        if (!hosts.empty()) {
            appendEffects(effects, std::move(hosts));
        } else if (effect.kind != EffectKind::Host || effect.isUnclear()) {
            effects.push_back(std::move(effect));
        }
    }
    return effects;
}

} // namespace toolsluice::effects
