#include "core/effects/patch.h"

#include <algorithm>
#include <array>

namespace toolsluice::effects {

namespace {

constexpr QStringView updateHeader = u"*** Update File:";
constexpr QStringView moveHeader = u"*** Move to:";
constexpr std::array<QStringView, 4> patchHeaders{u"*** Add File:", u"*** Delete File:", updateHeader,
                                                  moveHeader};

/// JavaScript takes a byte order mark for white space too.
QStringView withoutBlankEnds(QStringView text) {
    const auto isBlank = [](QChar each) { return each.isSpace() || each == QChar::ByteOrderMark; };
    while (!text.isEmpty() && isBlank(text.front())) {
        text = text.sliced(1);
    }
    while (!text.isEmpty() && isBlank(text.back())) {
        text.chop(1);
    }
    return text;
}

void addPathOfHeader(QStringView rest, QStringList& paths) {
    const QString path = withoutBlankEnds(rest).toString();
    if (path.isEmpty()) {
        return;
    }
    // Codex keeps all but the first space before a path, and opencode knows no home folder.
    paths << path << rest.sliced(rest.startsWith(u' ') ? 1 : 0).toString();
    if (path.startsWith('~') && path.contains(u"/..")) {
        paths << "./" + path;
    }
}

} // namespace

QStringList pathsInPatch(QStringView patch) {
    QStringList paths;
    bool isInUpdate = false;
    for (const QStringView line : patch.tokenize(u'\n')) {
        // Codex takes an indented header too, except where a space starts a line of context.
        if (isInUpdate && line.startsWith(u' ')) {
            continue;
        }
        const QStringView text = line.trimmed();
        const auto* header =
            std::ranges::find_if(patchHeaders, [&](QStringView each) { return text.startsWith(each); });
        if (header != patchHeaders.end()) {
            addPathOfHeader(text.sliced(header->size()), paths);
            isInUpdate = *header == updateHeader || *header == moveHeader;
        }
    }
    paths.removeDuplicates();
    return paths;
}

bool startsLikePatch(QStringView text) {
    text = withoutBlankEnds(text);
    if (text.startsWith(u"<<") || text.startsWith(u"cat <<")) {
        text = text.sliced(text.indexOf(u'\n') + 1).trimmed();
    }
    return text.startsWith(u"*** Begin Patch");
}

} // namespace toolsluice::effects
