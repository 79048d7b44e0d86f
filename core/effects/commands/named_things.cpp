#include "core/effects/commands/named_things.h"

#include "core/effects/hosts.h"
#include "core/effects/patch.h"
#include "core/effects/paths/windows_spellings.h"

#include <QDir>

#include <algorithm>

namespace toolsluice::effects {

namespace {

constexpr qsizetype maxShellBases = 8;
constexpr qsizetype maxShellBaseLength = 1024;
constexpr qsizetype maxPossibleLength = 4096;

bool startsWithDrive(QStringView text, Syntax syntax) {
    return syntax.isWindows() && !windowsRootOf(text.left(2)).isEmpty() && text[1] == ':';
}

/// The word as plain text or as a glob, with forward slashes.
QString slashedPathOf(const CommandWord& word, Syntax syntax) {
    QString path = word.isGlob() ? word.pattern : word.text;
    if (syntax.isWindows()) {
        path.replace(word.isGlob() ? R"(\\)" : R"(\)", "/");
        const std::optional<QString> onDrive =
            syntax.shell == ShellDialect::Posix ? fromPosixDrive(path) : std::nullopt;
        return onDrive ? *onDrive + (isRoot(*onDrive) ? "/" : "") : path;
    }
    return path;
}

/// The path that the word stands for from `base`, as plain text or as a glob.
ShellBase pathFrom(const ShellBase& base, const CommandWord& word, Syntax syntax) {
    QString path = slashedPathOf(word, syntax);
    const bool isAnchored = word.anchor != CommandWord::Anchor::None && word.anchorAt == 0;
    const bool isKnown = !word.isComputed() && (isAnchored || word.anchor == CommandWord::Anchor::None);
    if (isAnchored && word.anchor == CommandWord::Anchor::Home) {
        return {'~' + path.mid(5), isKnown};
    }
    if (isAnchored) {
        path = '.' + path.mid(4);
    }
    if (path.startsWith('/') || startsWithDrive(path, syntax)) {
        return {path, isKnown};
    }
    if (base.path.isEmpty() || word.computedAt == 0) {
        return {path.startsWith('~') ? "./" + path : path, isKnown && base.isKnown};
    }
    const QString start = word.isGlob() ? escapedForGlob(base.path) : base.path;
    return {path == u"." ? start : start + (start.endsWith('/') ? "" : "/") + path, isKnown && base.isKnown};
}

bool isWebUrl(QStringView text) {
    return startsLikeWebUrl(text) && std::ranges::none_of(text, [](QChar c) { return c.isSpace(); });
}

QString reasonIfComputed(const Item& item) {
    const bool isKnown = item.value.isLiteral() && !item.value.maySplit;
    return isKnown || !item.unclear.isEmpty() ? item.unclear : "it is computed";
}

} // namespace

ShellBases unitedBases(ShellBases some, const ShellBases& others) {
    for (const ShellBase& base : others) {
        if (!some.contains(base)) {
            some << base;
        }
    }
    return some.size() > maxShellBases ? ShellBases{{.isKnown = false}} : some;
}

ShellBases movedBases(const ShellBases& bases, const CommandWord& folder, const ShellBases& current,
                      Syntax syntax) {
    ShellBases moved;
    for (const ShellBase& base : folder.anchor == CommandWord::Anchor::Current ? current : bases) {
        const ShellBase next = pathFrom(base, folder, syntax);
        const bool isKept =
            !folder.isComputed() && !folder.isGlob() && next.path.size() <= maxShellBaseLength;
        moved = unitedBases(std::move(moved), {isKept ? next : ShellBase{.isKnown = false}});
    }
    return moved;
}

void EffectList::add(Effect effect) {
    if (!isFull()) {
        spend(effect.text.size());
        effects.push_back(std::move(effect));
    }
}

bool NamedThings::isNoFile(const CommandWord& path) {
    return path.text.startsWith(u"/dev/") && isListed(u"@no-files", path.text);
}

bool NamedThings::isConnection(const CommandWord& path) {
    return path.text.startsWith(u"/dev/tcp/") || path.text.startsWith(u"/dev/udp/");
}

void NamedThings::addFile(const Item& item, const CommandWord& path, EffectKind kind, Reach reach) {
    if (path.text.isEmpty() || path.text == u"-" || isNoFile(path)) {
        return;
    }
    if (isConnection(path)) {
        const CommandWord rest = path.after(9);
        addHost(rest.before(QStringView(rest.text).left(rest.text.indexOf('/')).size()));
        return;
    }
    // Windows signs in to a share's computer, and tells it the path.
    if (const QString host = m_list.syntax.isWindows() ? hostOfShare(path.text) : QString();
        !host.isEmpty()) {
        m_list.add({.kind = EffectKind::Host, .text = host, .isPossible = item.isPossible});
    }
    const ShellBases& bases = path.anchor == CommandWord::Anchor::Current ? m_current : m_bases;
    ShellBases seen;
    for (const ShellBase& base : bases) {
        const ShellBase found = pathFrom(base, path, m_list.syntax);
        if (seen.contains(found)) {
            continue;
        }
        seen << found;
        Effect effect{
            .kind = kind, .text = found.path, .unclear = item.unclear, .isPossible = item.isPossible};
        if (!found.isKnown && !effect.isUnclear()) {
            effect.unclear = path.isLiteral() ? "the folder that it is in is not known" : "it is computed";
        }
        effect.file = {.reach = reach, .isGlob = path.isGlob()};
        if (kind == EffectKind::Write && !item.isPossible) {
            const QString clean = found.path.contains(u"dev/") ? QDir::cleanPath(found.path) : QString();
            writesDevice = writesDevice || (isListed(u"@devices", clean) && !isListed(u"@no-devices", clean));
            mayWriteDevice = mayWriteDevice || effect.isUnclear();
        }
        m_list.add(std::move(effect));
    }
}

void NamedThings::addPossible(const CommandWord& word) {
    if (isWebUrl(word.text)) {
        addUrl({.value = word});
        return;
    }
    if (word.text.size() > maxPossibleLength) {
        return;
    }
    const Item possible{.isPossible = true};
    addFile(possible, word, EffectKind::Read);
    const qsizetype equals = word.text.indexOf('=');
    const CommandWord value = word.after(equals + 1);
    if (isWebUrl(value.text)) {
        addUrl({.value = value});
    } else if (equals >= 0 || value.text.startsWith('@')) {
        addFile(possible, value.after(value.text.startsWith('@') ? 1 : 0), EffectKind::Read);
    }
    // A mount, as in `docker run -v SOURCE:TARGET`.
    if (const qsizetype colon = value.text.indexOf(u":/", startsWithDrive(value.text, m_list.syntax) ? 2 : 0);
        colon > 0 && !value.text.contains(u"://")) {
        addFile(possible, value.before(colon), EffectKind::Read);
    }
}

void NamedThings::addPatch(const CommandWord& patch) {
    const QStringList paths = pathsInPatch(patch.text);
    for (const QString& path : paths) {
        const CommandWord inHome{.text = "$HOME" + path.mid(1), .anchor = CommandWord::Anchor::Home};
        addFile({}, path.startsWith(u"~/") ? inHome : CommandWord{.text = path}, EffectKind::Write);
    }
    if (paths.isEmpty() || !patch.isLiteral()) {
        m_list.add({.kind = EffectKind::Write, .unclear = "the patch cannot be read in full"});
    }
}

void NamedThings::addRevision(const Item& item) {
    const CommandWord& word = item.value;
    if (startsWithDrive(word.text, m_list.syntax)) {
        addFile(item, word, EffectKind::Read);
        return;
    }
    const qsizetype colon = word.text.lastIndexOf(':');
    if (colon >= 0 && !word.text.startsWith(u":/")) {
        addFile(item, word.after(colon + 1), EffectKind::Read);
    }
    const QString path = slashedPathOf({.text = word.text}, {m_list.syntax.system, ShellDialect::Cmd});
    const bool isPath = item.followsDashes || word.anchor != CommandWord::Anchor::None ||
                        path.startsWith('/') || path.contains(u"../");
    if (isPath || colon < 0) {
        addFile({.isPossible = !isPath}, word, EffectKind::Read);
    }
}

/// `@file`, `name=@file;type=x`, `name=<file` and `name@file` all send a file.
void NamedThings::addData(const Item& item) {
    const CommandWord& data = item.value;
    const qsizetype equals = data.text.indexOf('=');
    const bool isField = item.flag == u"-F" && equals >= 0;
    const bool isNamed = item.flag == u"--data-urlencode" && equals < 0;
    const CommandWord value =
        data.after(isField ? equals + 1 : (isNamed ? std::max<qsizetype>(data.text.indexOf('@'), 0) : 0));
    if (value.text.startsWith('@') || (isField && value.text.startsWith('<'))) {
        const qsizetype end = isField ? value.text.indexOf(';') : -1;
        const CommandWord path = (end < 0 ? value : value.before(end)).after(1);
        const bool isQuoted = isField && path.text.size() > 1 && path.text.startsWith('"');
        addFile(item, isQuoted ? path.before(path.text.size() - 1).after(1) : path, EffectKind::Read);
    } else if (value.computedAt == 0) {
        addFile({.isPossible = true}, value, EffectKind::Read);
    }
}

void NamedThings::addUrl(const Item& item) {
    const CommandWord& url = item.value;
    if (url.text.startsWith(u"file:", Qt::CaseInsensitive)) {
        const qsizetype start = url.text.mid(5, 2) == u"//" ? url.text.indexOf('/', 7) : 5;
        CommandWord path = url.after(std::max<qsizetype>(start, 5));
        // Escapes, queries and curl's own lists change which file is meant.
        if (std::ranges::any_of(path.text, [](QChar c) { return QStringView(u"%?#{[").contains(c); })) {
            path.computeFrom(1);
        }
        addFile(item, path, EffectKind::Read);
        return;
    }
    const qsizetype scheme = url.text.indexOf(u"://");
    const bool hasScheme = scheme > 0 && url.text.indexOf('/') > scheme;
    const QStringView known = QStringView(url.text).left(url.computedAt).mid(hasScheme ? scheme + 3 : 0);
    const bool isClear = !url.maySplit && (!url.isComputed() || known.contains(u'/'));
    m_list.add({.kind = EffectKind::Host,
                .text = hasScheme ? url.text : "http://" + url.text,
                .unclear = isClear ? "" : "it is computed"});
}

void NamedThings::addHost(const CommandWord& host) {
    if (host.text.contains(u"://")) {
        addUrl({.value = host});
        return;
    }
    // A list of jump hosts has commas.
    for (const QStringView each : QStringView(host.text).tokenize(u',')) {
        m_list.add({.kind = EffectKind::Host,
                    .text = each.mid(each.lastIndexOf(u'@') + 1).toString(),
                    .unclear = host.isComputed() || host.maySplit ? "it is computed" : ""});
    }
}

/// A URL, `user@host:path`, a local path, or the name of a git remote.
void NamedThings::addRemote(const Item& item) {
    const CommandWord& word = item.value;
    const qsizetype colon = word.text.indexOf(':', std::max<qsizetype>(word.text.indexOf(u"]:"), 0));
    const bool isOfWindows = startsWithDrive(word.text, m_list.syntax) ||
                             (m_list.syntax.isWindows() && colon < 0 && word.text.contains('\\'));
    if (word.text.contains(u"://")) {
        addUrl(item);
    } else if (!isOfWindows && colon > 0 && !QStringView(word.text).first(colon).contains(u'/')) {
        addHost(word.before(colon));
    } else if (word.isComputed()) {
        addHost(word);
    } else if (isOfWindows || word.text.contains('/') || word.text.startsWith('.') || !word.isLiteral()) {
        addFile(item, word, EffectKind::Read);
    }
}

/// `owner/name`, perhaps after a host or in a URL.
void NamedThings::addRepo(const Item& item) {
    QString text = item.value.text;
    if (const qsizetype scheme = text.indexOf(u"://"); scheme >= 0) {
        addUrl(item);
        text = text.mid(scheme + 3).section('/', 1, 2);
    } else if (text.contains(':')) {
        addRemote(item);
        text = text.section(':', 1);
    } else if (text.count('/') == 2 && item.unclear.isEmpty()) {
        addHost(item.value.before(text.indexOf('/')));
        text = text.section('/', 1);
    }
    text.chop(text.endsWith(u".git") ? 4 : 0);
    const QString unclear = reasonIfComputed(item);
    m_list.add({.kind = EffectKind::Repo,
                .text = text,
                .unclear = unclear.isEmpty() && text.count('/') != 1 ? "it names no owner" : unclear});
}

/// If the destination is a folder, each source arrives in it under its own name.
void NamedThings::addCopies(const Invocation& call, const Item& destination) {
    const CommandWord& folder = destination.value;
    for (const Item& source : call.items) {
        if (m_list.isFull() || !source.isOperand() || &source == &destination || isNoFile(folder)) {
            continue;
        }
        const QString text =
            m_list.syntax.isWindows() ? QString(source.value.text).replace('\\', '/') : source.value.text;
        const qsizetype end = text.size() - (text.endsWith('/') ? 1 : 0);
        const CommandWord name =
            source.value.before(end).after(QStringView(text).first(end).lastIndexOf(u'/') + 1);
        const QString slash = folder.text.endsWith('/') ? "" : "/";
        CommandWord copy = folder;
        copy.text += slash + name.text;
        if (folder.isGlob() || name.isGlob()) {
            copy.pattern = (folder.isGlob() ? folder.pattern : escapedForGlob(folder.text)) + slash +
                           (name.isGlob() ? name.pattern : escapedForGlob(name.text));
        }
        if (name.isComputed()) {
            copy.computeFrom(folder.text.size());
        }
        addFile({.isPossible = true}, copy, EffectKind::Write, Reach::Below);
    }
}

void NamedThings::add(const Item& item) {
    const CommandWord& value = item.value;
    if (!item.hasValue || m_list.isFull()) {
        return;
    }
    switch (item.kind) {
    case ValueKind::Word:
        return addPossible(value);
    case ValueKind::Read:
        return isWebUrl(value.text) && !item.isPossible && !value.text.contains(u"..")
                   ? addUrl(item)
                   : addFile(item, value, EffectKind::Read);
    case ValueKind::ReadTree:
        return addFile(item, value, EffectKind::Read, Reach::Below);
    case ValueKind::Write:
        return addFile(item, value, EffectKind::Write);
    case ValueKind::WriteTree:
        return addFile(item, value, EffectKind::Write, Reach::Below);
    case ValueKind::WriteInside:
        return addFile(item, value, EffectKind::Write, Reach::Inside);
    case ValueKind::Destination:
        return addFile(item, value, EffectKind::Write, Reach::BelowIfNew);
    case ValueKind::FileList:
        addFile(item, value, EffectKind::Read);
        return m_list.add({.text = value.text, .unclear = "it lists other files"});
    case ValueKind::Folder:
        addFile(item, value, EffectKind::Read);
        m_bases = value.text.isEmpty() ? m_bases : movedBases(m_bases, value, m_current, m_list.syntax);
        return;
    case ValueKind::Patch:
        return addPatch(value);
    case ValueKind::Revision:
        return addRevision(item);
    case ValueKind::Data:
        return addData(item);
    case ValueKind::Url:
        return addUrl(item);
    case ValueKind::Host:
        return addHost(value);
    case ValueKind::Remote:
        return addRemote(item);
    case ValueKind::OtherHost:
        return m_list.add(
            {.kind = EffectKind::Host, .text = value.text, .unclear = "it may lead to any host"});
    case ValueKind::Repo:
        return addRepo(item);
    case ValueKind::Branch:
        return m_list.add(
            {.kind = EffectKind::Branch, .text = value.text, .unclear = reasonIfComputed(item)});
    case ValueKind::Text:
    case ValueKind::Command:
    case ValueKind::Script:
    case ValueKind::Variable:
    case ValueKind::Export:
        return;
    }
}

void NamedThings::addAll(const Invocation& call) {
    const Item* destination = nullptr;
    for (const auto* items : {&call.items, &call.implied}) {
        for (const Item& item : *items) {
            add(item);
            destination = item.kind == ValueKind::Destination && item.hasValue ? &item : destination;
        }
    }
    if (destination != nullptr) {
        addCopies(call, *destination);
    }
}

} // namespace toolsluice::effects
