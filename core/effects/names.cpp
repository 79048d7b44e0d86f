#include "core/effects/names.h"

#include "core/effects/paths/file_locator.h"

#include <QRegularExpression>

#include <algorithm>

namespace toolsluice::effects {

namespace {

/// Every address in "Name <a@b>" counts, since mail programs differ on which one they use.
Effects readRecipient(const QString& text) {
    static const QRegularExpression separators(R"([\s<>"():]++)");
    static const QRegularExpression bracketed(R"(<([^<>@]++)>)");
    static const QRegularExpression plainEnd(R"(\A[>"\s]*+(?:\([^()]*+\))?\z)");
    QStringList names = text.split(separators).filter("@");
    const bool hasOddEnd =
        !names.isEmpty() &&
        !text.sliced(text.lastIndexOf(names.last()) + names.last().size()).contains(plainEnd);
    if (const QRegularExpressionMatch match = bracketed.match(text); match.hasMatch()) {
        names << match.captured(1).trimmed();
    }
    names.removeDuplicates();
    Effects recipients;
    for (const QString& name : names.isEmpty() ? QStringList{text} : names) {
        const bool isOdd = hasOddEnd || name.count('@') > 1;
        recipients.push_back({.kind = EffectKind::Recipient,
                              .text = name,
                              .unclear = isOdd ? "it is not one plain address" : ""});
    }
    return recipients;
}

} // namespace

QString shortBranchName(const QString& name) {
    for (const QStringView prefix : {u"refs/heads/", u"heads/"}) {
        if (name.startsWith(prefix)) {
            return name.sliced(prefix.size());
        }
    }
    return name;
}

/// A name such as "fix/../main" or "main#1" is another branch once it is part of a URL, and so is "+fix:main"
/// once it is given to git.
Effects readBranch(const QString& text) {
    const QString name = text.trimmed();
    QStringList names{shortBranchName(name), shortBranchName(readAsUrlPath(name)),
                      shortBranchName(name.mid(name.startsWith('+') ? 1 : 0).section(':', -1))};
    names.removeDuplicates();
    Effects branches;
    for (const QString& each : name.isEmpty() ? QStringList() : names) {
        branches.push_back({.kind = EffectKind::Branch,
                            .text = each,
                            .unclear = each == u"HEAD" ? "it may be any branch" : ""});
    }
    return branches;
}

Effects readRecipients(const QString& text) {
    // A quoted name may hold a comma.
    static const QRegularExpression quotedName(R"("[^"@<>]*+"(?=\s*+<))");
    static const QRegularExpression separators(R"([,;\r\n])");
    Effects recipients;
    for (const QString& each : QString(text).remove(quotedName).split(separators)) {
        if (!each.trimmed().isEmpty()) {
            std::ranges::move(readRecipient(each.trimmed()), std::back_inserter(recipients));
        }
    }
    return recipients;
}

Effect repositoryNamed(QString name) {
    static const QRegularExpression plain(R"(\A(?:(?!\.\.?(?:/|\z))[\w.-]++(?:/|\z))++\z)");
    const bool isPlain = name.contains(plain);
    name = isPlain ? lexicalPath(name) : readAsUrlPath(name);
    name.chop(name.endsWith(u".git", Qt::CaseInsensitive) ? 4 : 0);
    return {.kind = EffectKind::Repo, .text = name, .unclear = isPlain ? "" : "it is not a plain name"};
}

} // namespace toolsluice::effects
