#include "core/policy/operators/allow_lists.h"

#include "core/base/text.h"

#include <QRegularExpression>
#include <QUrl>

#include <algorithm>

namespace toolsluice::policy {

namespace {

bool isControl(QChar character) {
    return character.category() == QChar::Other_Control;
}

bool isUsablePath(const QString& path) {
    return path.startsWith('/') && !path.contains(QChar::Null);
}

/// With `.` and `..` resolved and a final slash, so that being inside a folder is starting with it.
QString lexicalPath(const QString& path) {
    QStringList steps;
    for (const QString& step : path.split('/', Qt::SkipEmptyParts)) {
        if (step == "..") {
            steps.resize(std::max<qsizetype>(steps.size() - 1, 0));
        } else if (step != ".") {
            steps << step;
        }
    }
    return steps.isEmpty() ? "/" : '/' + steps.join('/') + '/';
}

Truth placeAmong(const QString& path, const QStringList& folders) {
    if (std::ranges::any_of(folders, [&](const QString& folder) { return path.startsWith(folder); })) {
        return Truth::True;
    }
    const bool isAbove =
        std::ranges::any_of(folders, [&](const QString& folder) { return folder.startsWith(path); });
    return isAbove ? Truth::Unclear : Truth::False;
}

QString withoutFinalSlash(const QString& path) {
    return path.size() > 1 ? path.chopped(1) : path;
}

bool linksAgree(const QString& path, const QStringList& folders, Truth lexically,
                const PathResolver& resolve) {
    QStringList realFolders;
    for (const QString& folder : folders) {
        realFolders << lexicalPath(resolve(withoutFinalSlash(folder)).value_or(folder));
    }
    // Some servers drop `..` before they follow links; the system does it the other way round.
    QStringList readings{path, withoutFinalSlash(lexicalPath(path))};
    readings.removeDuplicates();
    return std::ranges::all_of(readings, [&](const QString& reading) {
        const std::optional<QString> real = resolve(reading);
        return real && placeAmong(lexicalPath(*real), realFolders) == lexically;
    });
}

/// Lower case, in Punycode, without a final dot. Nothing for a spelling that URL parsers read differently.
std::optional<QString> canonicalHost(QString host) {
    static const QRegularExpression numeric(R"((?:\A|\.)(?:[0-9]+|0x[0-9a-f]*)\z)");
    if (host.endsWith('.')) {
        host.chop(1);
    }
    QUrl url;
    url.setHost(host, QUrl::StrictMode);
    QString canonical = url.host(QUrl::FullyEncoded);
    const bool isOddAddress = !canonical.contains(':') && canonical.contains(numeric) && canonical != host;
    if (!url.isValid() || canonical.isEmpty() || canonical.endsWith('.') || host.contains('%') ||
        isOddAddress || canonical.startsWith("::ffff:")) {
        return std::nullopt;
    }
    return canonical;
}

QString commandWords(const QString& command) {
    return command.split(' ', Qt::SkipEmptyParts).join(' ') + ' ';
}

} // namespace

Result<QString> normaliseFolder(const QString& folder) {
    if (!isUsablePath(folder)) {
        return failure(
            QString(R"("%1" is not an absolute folder: it must start with "/".)").arg(shortened(folder, 80)));
    }
    return lexicalPath(folder);
}

Result<QString> normaliseHost(const QString& host) {
    const QString wildcard = host.startsWith("*.") ? "*." : "";
    if (const auto canonical = canonicalHost(host.mid(wildcard.size()))) {
        return wildcard + *canonical;
    }
    const auto meant = hostOfUrl(host.contains("://") ? host : "http://" + host);
    return failure(QString(R"("%1" is not a host. )").arg(shortened(host, 80)) +
                   (meant ? QString(R"(Did you mean "%1"?)").arg(*meant)
                          : QString(R"(Write it like "example.com" or "*.example.com".)")));
}

Result<QString> normaliseCommand(const QString& command) {
    if (command.trimmed().isEmpty()) {
        return failure("A command in the list cannot be empty.");
    }
    return commandWords(command);
}

std::optional<QString> hostOfUrl(const QString& url) {
    static const QRegularExpression start(
        R"(\A[hH][tT][tT][pP][sS]?://(\[[^\]/?#@]*+\]|[^:/?#@\[]++)(?::[0-9]*+)?(?:[/?#]|\z))");
    const auto isForbidden = [](QChar each) { return each == '\\' || each.isSpace() || isControl(each); };
    if (std::ranges::any_of(url, isForbidden)) {
        return std::nullopt;
    }
    const QRegularExpressionMatch match = start.match(url);
    constexpr qsizetype longestHost = 1024;
    if (!match.hasMatch() || match.capturedLength(1) > longestHost) {
        return std::nullopt;
    }
    return canonicalHost(match.captured(1));
}

Outcome judgePathWithin(const QString& path, const QStringList& folders, const PathResolver& resolve) {
    if (!isUsablePath(path)) {
        return unclear("must be a string that holds an absolute path");
    }
    const Truth lexically = placeAmong(lexicalPath(path), folders);
    if (lexically == Truth::Unclear) {
        return unclear("must not be a folder above a listed one");
    }
    if (resolve && !linksAgree(path, folders, lexically, resolve)) {
        return unclear("must not lead elsewhere through a symbolic link");
    }
    return {lexically, {}};
}

Outcome judgeHostIn(const QString& url, const QStringList& hosts) {
    const std::optional<QString> host = hostOfUrl(url);
    if (!host) {
        return unclear(
            "must be a string that holds a plain http(s) URL, with no user name, space or backslash");
    }
    return clearly(std::ranges::any_of(hosts, [&](const QString& listed) {
        return listed.startsWith('*') ? host->endsWith(QStringView(listed).mid(1)) : *host == listed;
    }));
}

Outcome judgeCommandIn(const QString& command, const QStringList& prefixes) {
    const auto special = std::ranges::find_if(
        command, [](QChar each) { return isControl(each) || QStringView(u";&|<>()`$\\").contains(each); });
    if (special != command.end()) {
        return unclear(QString(R"(must be a string that holds one plain command, without "%1")")
                           .arg(visibleText(QString(*special))));
    }
    const QString words = commandWords(command);
    return clearly(
        std::ranges::any_of(prefixes, [&](const QString& prefix) { return words.startsWith(prefix); }));
}

} // namespace toolsluice::policy
