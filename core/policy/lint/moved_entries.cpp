#include "core/policy/lint/moved_entries.h"

#include "core/detect/glob.h"
#include "core/effects/commands/open_end.h"
#include "core/effects/environment.h"
#include "core/policy/guardrails/entry_list.h"

#include <QRegularExpression>

namespace toolsluice::policy {

namespace {

struct MovedEntry {
    QString text;
    bool saysAll = false;
};

using MaybeEntry = std::optional<MovedEntry>;

/// A shape, taken apart at its ends.
struct ShapeParts {
    /// The marks inside it are single gaps.
    QString middle;
    QChar startMark;
    QChar endMark;

    explicit ShapeParts(const QString& shape) {
        static const QRegularExpression marks(R"([\x{FDD0}\x{FDD1}]+)");
        static const QRegularExpression padding(R"(\A[\s\x{FDD0}\x{FDD1}]+|[\s\x{FDD0}\x{FDD1}]+\z)");
        middle = QString(shape).remove(padding);
        const auto markIn = [](const QString& text) {
            return text.contains(Shapes::gap)       ? Shapes::gap
                   : text.contains(Shapes::openEnd) ? Shapes::openEnd
                                                    : QChar();
        };
        const qsizetype start = shape.indexOf(middle);
        startMark = markIn(shape.first(start));
        endMark = markIn(shape.sliced(start + middle.size()));
        middle.replace(marks, Shapes::gap);
    }

    bool isOpenAtStart() const { return !startMark.isNull(); }
    bool isOpenAtEnd() const { return !endMark.isNull(); }
    bool hasGap() const { return middle.contains(Shapes::gap); }
};

/// A gap beside a slash may hold any number of folders.
QString globOfPathShape(const QString& text) {
    const QString gap(Shapes::gap);
    const QString anchor = effects::startsWithPlaceholder(text) ? text.section('/', 0, 0) : QString();
    return anchor + detect::escapedGlob(text.sliced(anchor.size()))
                        .replace('/' + gap + '/', "/**/")
                        .replace('/' + gap, "/**/*")
                        .replace(gap + '/', "*/**/")
                        .replace(gap, "*");
}

MaybeEntry stoppingPathEntry(const ShapeParts& shape, bool isElsewhere) {
    static const QRegularExpression gapInName(R"([^/]\x{FDD0}[^/])");
    QString text = globOfPathShape(shape.middle);
    const bool isInHome = effects::startsWithPlaceholder(text);
    if (text.startsWith('/') && (shape.isOpenAtStart() || isElsewhere)) {
        text.remove(0, 1);
    } else if (isInHome && isElsewhere) {
        text = text.section('/', 1);
    } else if (shape.isOpenAtStart() && !isInHome) {
        text.prepend('*');
    } else if (text.startsWith('!') || text.startsWith('@')) {
        text.prepend('\\');
    }
    if (text.isEmpty()) {
        return std::nullopt;
    }
    return MovedEntry{shape.isOpenAtEnd() && !text.endsWith('/') ? text + '*' : text,
                      !shape.middle.contains(gapInName)};
}

MaybeEntry admittingPathEntry(const ShapeParts& shape, bool isElsewhere) {
    const QString text = globOfPathShape(shape.middle);
    if (isElsewhere || !(effects::isAnchored(text))) {
        return std::nullopt;
    }
    // An entry also admits all below it.
    return MovedEntry{text, !shape.hasGap() && shape.isOpenAtEnd()};
}

MaybeEntry commandEntryOf(const ShapeParts& shape, bool stops) {
    static const QRegularExpression words(R"(\A[A-Za-z][\w.+-]*(?: [\w./:=@~+-]+)*\z)");
    const QString text = QString(shape.middle).replace(Shapes::gap, ' ').simplified();
    if (!text.contains(words) || (!stops && shape.hasGap())) {
        return std::nullopt;
    }
    // The text may also be found where no command is, as in a script for another language.
    if (stops || !shape.isOpenAtEnd()) {
        return MovedEntry{text, !stops};
    }
    switch (effects::openEndOf(text)) {
    case effects::OpenEnd::MayChange:
        return MovedEntry{"@read-only", false};
    case effects::OpenEnd::MoreTargets:
        return MovedEntry{text, true};
    case effects::OpenEnd::OnlyReads:
    case effects::OpenEnd::SameTask:
        return MovedEntry{text + " *", true};
    default:
        return std::nullopt;
    }
}

/// A denial is never said in full, since a procedure or a block can hold the word and be of another kind.
MaybeEntry statementEntryOf(const ShapeParts& shape, bool stops) {
    static const QHash<QString, QString> kinds{
        {"select", "select"},   {"with", "select"},   {"show", "select"},   {"explain", "select"},
        {"describe", "select"}, {"insert", "insert"}, {"update", "update"}, {"delete", "delete"},
        {"create", "create"},   {"alter", "alter"},   {"drop", "drop"},     {"truncate", "drop"}};
    const QStringList words =
        QString(shape.middle).replace(Shapes::gap, ' ').toLower().simplified().split(' ');
    const bool namesMore =
        words.size() > 2 || (words.size() == 2 && !effects::isAmong(words[1], {u"table", u"from", u"into"}));
    if (!kinds.contains(words.first()) || (stops && namesMore)) {
        return std::nullopt;
    }
    return MovedEntry{kinds.value(words.first()), !stops && words.size() == 1 && shape.isOpenAtEnd()};
}

MaybeEntry hostEntryOf(const ShapeParts& shape, bool stops) {
    static const QRegularExpression url(
        R"(\A(?<scheme>(?:https?:)?//)?(?<below>\x{FDD0}?\.)?(?<host>localhost|[\w-]+(?:\.[\w-]+)+)(?<rest>[:/].*)?\z)");
    const QRegularExpressionMatch match = url.match(shape.middle);
    const bool isWholeHost = match.captured("rest").isEmpty() || match.captured("rest") == u"/";
    if (!match.hasMatch() || (stops && !isWholeHost)) {
        return std::nullopt;
    }
    // A host alone does not say which scheme is used, nor that a URL names no other in its query.
    return MovedEntry{(match.captured("below").isEmpty() || stops ? "" : "*.") + match.captured("host"),
                      !stops && !shape.isOpenAtEnd() && shape.startMark != Shapes::openEnd &&
                          match.captured("scheme").isEmpty() && isWholeHost};
}

MaybeEntry nameEntryOf(const ShapeParts& shape, bool stops) {
    // In a list of what is allowed, "main" was not meant to admit "not-main", but "feature/" has more after
    // it.
    const auto star = [stops](QChar mark, QChar beside) {
        const bool isMeant =
            mark == Shapes::gap || (!mark.isNull() && (stops || QStringView(u"/@-").contains(beside)));
        return QString(isMeant ? "*" : "");
    };
    return MovedEntry{star(shape.startMark, shape.middle.front()) +
                          QString(shape.middle).replace(Shapes::gap, '*') +
                          star(shape.endMark, shape.middle.back()),
                      true};
}

MaybeEntry entryForShape(const ShapeParts& shape, GuardrailKind kind, bool stops, bool areFilesElsewhere) {
    if (std::ranges::none_of(shape.middle,
                             [](QChar each) { return each.isLetterOrNumber() || each == '~'; })) {
        return std::nullopt;
    }
    switch (kind) {
    case GuardrailKind::Files:
    case GuardrailKind::Writes:
        return stops ? stoppingPathEntry(shape, areFilesElsewhere)
                     : admittingPathEntry(shape, areFilesElsewhere);
    case GuardrailKind::Commands:
        return commandEntryOf(shape, stops);
    case GuardrailKind::Sql:
        return statementEntryOf(shape, stops);
    case GuardrailKind::Hosts:
        return hostEntryOf(shape, stops);
    default:
        return nameEntryOf(shape, stops);
    }
}

} // namespace

MovedEntries entriesForShapes(const Shapes& shapes, GuardrailKind kind, Answer list, bool areFilesElsewhere) {
    if (!shapes.isExact) {
        return {};
    }
    MovedEntries moved{.sayAll = true};
    for (const QString& shape : shapes.texts) {
        const MaybeEntry entry =
            entryForShape(ShapeParts(shape), kind, list != Answer::Allow, areFilesElsewhere);
        if (!entry || !checkEntry(kind, list, entry->text)) {
            return {};
        }
        moved.entries << entry->text;
        moved.sayAll = moved.sayAll && entry->saysAll;
    }
    moved.entries.removeDuplicates();
    return moved;
}

} // namespace toolsluice::policy
