#include "core/sandbox/files/gaps.h"

#include <map>

namespace toolsluice::sandbox {

namespace {

QString wordsForGap(Gap::Kind kind) {
    switch (kind) {
    case Gap::Kind::NoProject:
        return "Left out while no project is known: %1. A client gives one by starting the server in it.";
    case Gap::Kind::Missing:
        return "Left out, since nothing is there: %1.";
    case Gap::Kind::BehindLink:
        return "Left out, since a link in the project or in a writable folder leads there: %1. List the real "
               "folder.";
    case Gap::Kind::Denied:
        return "Left out, since it is denied, or belongs to Toolsluice or to the system: %1.";
    case Gap::Kind::SingleFile:
        return "Writable only in place: %1. A database, or a program that saves by replacing the file, needs "
               "its folder listed.";
    case Gap::Kind::NotHidden:
        return "Not hidden from the server, since they match at any depth: %1. Calls that name them are "
               "still denied. To hide one, deny it by its whole path, as in ${project}/.env.";
    case Gap::Kind::NotReadOnly:
        return "Not read-only for the server, since they match at any depth: %1. Calls that name them are "
               "still denied. To lock one, deny it by its whole path, as in ${project}/.git/hooks.";
    case Gap::Kind::CanBeCreated:
        return "The server could create these where they do not exist yet: %1.";
    case Gap::Kind::HoldsRuntime:
        return "Hidden, although the server may need it to run: %1.";
    case Gap::Kind::OwnFileInReach:
        break;
    }
    return "Read-only in a writable folder: %1. When another program replaces such a file, the server could "
           "change it for a moment.";
}

QString someOf(const QStringList& subjects, qsizetype most) {
    const qsizetype rest = subjects.size() - most;
    return rest > 1 ? subjects.first(most).join(", ") + QString(" and %1 more").arg(rest)
                    : subjects.join(", ");
}

} // namespace

QStringList describe(const std::vector<Gap>& gaps) {
    constexpr qsizetype mostOfSet = 3;
    constexpr qsizetype mostOwn = 20;
    std::map<Gap::Kind, std::map<QString, QStringList>> grouped;
    for (const Gap& gap : gaps) {
        grouped[gap.kind][gap.set] << gap.subject;
    }
    QStringList paragraphs;
    for (const auto& [kind, bySet] : grouped) {
        QStringList parts;
        for (const auto& [set, subjects] : bySet) {
            parts << (set.isEmpty() ? someOf(subjects, mostOwn) : someOf(subjects, mostOfSet) + " of " + set);
        }
        paragraphs << wordsForGap(kind).arg(parts.join("; "));
    }
    return paragraphs;
}

std::vector<Gap> gapsOf(const Confinement& confinement) {
    return viewFor(confinement, {}).gaps;
}

} // namespace toolsluice::sandbox
