#include "core/policy/guardrails/entry_list.h"

#include "core/base/text.h"
#include "core/effects/hosts.h"
#include "core/effects/names.h"
#include "core/effects/values.h"
#include "core/policy/guardrails/named_sets.h"

#include <QHostAddress>
#include <QRegularExpression>

#include <map>
#include <mutex>

namespace toolsluice::policy {

namespace {

using effects::Match;
using EntryTest = EntryList::Test;

constexpr qsizetype maxEntryLength = 4096;

Match matchIf(bool matches) {
    return matches ? Match::Yes : Match::No;
}

QString quotedEntry(const QString& text) {
    return '"' + shortened(text, 80) + '"';
}

Result<EntryTest> compilePathEntry(const QString& text, PathEntry::Use use) {
    return PathEntry::parse(text, use).map([](const PathEntry& entry) -> EntryTest {
        return [entry](const Subject& subject) {
            return matchIf(subject.path &&
                           entry.matches(*subject.path, subject.effect.file, subject.anchors));
        };
    });
}

Result<EntryTest> compileCommandEntry(const QString& text, bool restricts) {
    return effects::CommandEntry::parse(text).map(
        [restricts](const effects::CommandEntry& entry) -> EntryTest {
            return [entry, restricts](const Subject& subject) {
                const auto& command = subject.effect.command;
                if (!command) {
                    return Match::No;
                }
                return restricts ? entry.restricts(*command) : matchIf(entry.admits(*command));
            };
        });
}

Result<EntryTest> compileSqlEntry(const QString& text) {
    QStringList names;
    for (const detect::SqlKind kind : detect::sqlKinds) {
        names << nameOf(kind);
        if (text.toLower() == names.last()) {
            return [kind](const Subject& subject) { return matchIf(subject.effect.sqlKind == kind); };
        }
    }
    return failure(QString("%1 is not a kind of statement. Use one of: %2. TRUNCATE is a drop.")
                       .arg(quotedEntry(text), names.join(", ")));
}

Result<EntryTest> compileHostEntry(const QString& text, bool restricts) {
    static const QRegularExpression range(
        R"(\A(?:[0-9]+(?:\.[0-9]+){3}|[0-9a-fA-F]*:[0-9a-fA-F:]*)/[0-9]+\z)");
    if (const auto subnet = QHostAddress::parseSubnet(text); text.contains(range) && subnet.second >= 0) {
        return [subnet](const Subject& subject) {
            return matchIf(QHostAddress(subject.effect.text).isInSubnet(subnet));
        };
    }
    return effects::parseHostPattern(text).map([restricts](const QString& listed) -> EntryTest {
        const bool isWildcard = listed.startsWith('*');
        const QString suffix = isWildcard ? listed.sliced(1) : '.' + listed;
        return [listed, suffix, coversBelow = isWildcard || restricts](const Subject& subject) {
            const QString& host = subject.effect.text;
            return matchIf(host == listed || (coversBelow && host.endsWith(suffix)));
        };
    });
}

Result<EntryTest> compileNameEntry(const QString& name, bool ignoresCase) {
    const auto compared = [ignoresCase](const QString& text) {
        const QString composed = text.normalized(QString::NormalizationForm_C);
        return ignoresCase ? composed.toCaseFolded() : composed;
    };
    const std::optional<detect::Glob> glob = detect::Glob::compile(detect::regexOfStars(compared(name)));
    if (!glob) {
        return failure(quotedEntry(name) + " has too many wildcards.");
    }
    return [glob, compared](const Subject& subject) {
        return matchIf(glob->matches(compared(subject.effect.text).toStdString()));
    };
}

/// A repository may be pasted as its URL, and a recipient with a name.
Result<EntryTest> compileName(GuardrailKind kind, const QString& text) {
    if (kind == GuardrailKind::Branches) {
        return compileNameEntry(effects::shortBranchName(text), false);
    }
    const effects::Role role = kind == GuardrailKind::Repos ? effects::Role::Repo : effects::Role::Recipient;
    effects::Effects named = effects::readText(role, text, effects::EffectKind::Read);
    std::erase_if(named, [&](const effects::Effect& effect) { return !judges(kind, effect.kind); });
    if (named.size() != 1) {
        return failure(quotedEntry(text) + " is not one name. Write an entry for each.");
    }
    return compileNameEntry(named.front().text, true);
}

/// Each set is compiled once, however often policies name it.
EntryTest compileSet(const NamedSet& set, Answer list) {
    static std::mutex mutex;
    static std::map<std::pair<QString, bool>, std::shared_ptr<const EntryList>> compiled;
    const std::scoped_lock lock(mutex);
    std::shared_ptr<const EntryList>& entries = compiled[{set.name, list == Answer::Allow}];
    if (!entries) {
        entries = std::make_shared<const EntryList>(set.kind, list, set.contents());
    }
    return [entries](const Subject& subject) { return entries->find(subject).match; };
}

Result<EntryTest> unknownSetError(GuardrailKind kind, const QString& text) {
    QStringList names;
    for (const NamedSet& set : namedSetsFor(kind)) {
        names << set.name;
    }
    return failure(QString(R"(%1 is not a named set of "%2". )").arg(quotedEntry(text), nameOf(kind)) +
                   (names.isEmpty() ? QString("It has none.") : QString("Use %1.").arg(names.join(" or "))));
}

/// `text` has no `!`.
Result<EntryTest> compileEntry(GuardrailKind kind, Answer list, const QString& text, bool takesBack) {
    static const QRegularExpression setName(R"(\A@[\w-]++\z)");
    const bool restricts = (list != Answer::Allow) != takesBack;
    if (text.isEmpty() || text.size() > maxEntryLength) {
        return failure(text.isEmpty() ? "An entry cannot be empty."
                                      : "An entry can be at most 4,096 characters long.");
    }
    if (std::ranges::any_of(text, [](QChar each) { return each.category() == QChar::Other_Control; })) {
        return failure(quotedEntry(visibleText(text)) +
                       R"( holds a control character. In JSON, write "\\" for "\".)");
    }
    if (takesBack && !judges(kind, effects::EffectKind::Write)) {
        return failure(R"(Only an entry of "files" or "writes" can start with "!".)");
    }
    if (kind != GuardrailKind::Recipients && text.contains(setName)) {
        const std::optional<NamedSet> set = findNamedSet(kind, text);
        if (!set) {
            return unknownSetError(kind, text);
        }
        if (kind != GuardrailKind::Commands) {
            return compileSet(*set, restricts ? Answer::Deny : Answer::Allow);
        }
    }
    switch (kind) {
    case GuardrailKind::Files:
    case GuardrailKind::Writes:
        return compilePathEntry(text,
                                {.restricts = restricts, .ignoresCase = list != Answer::Allow || takesBack});
    case GuardrailKind::Commands:
        return compileCommandEntry(text, restricts);
    case GuardrailKind::Sql:
        return compileSqlEntry(text);
    case GuardrailKind::Hosts:
        return compileHostEntry(text, restricts);
    default:
        return compileName(kind, text);
    }
}

Result<EntryTest> compileEntry(GuardrailKind kind, Answer list, const QString& text) {
    const QString trimmed = text.trimmed();
    const bool takesBack = trimmed.startsWith('!');
    return compileEntry(kind, list, takesBack ? trimmed.sliced(1).trimmed() : trimmed, takesBack);
}

} // namespace

Result<> checkEntry(GuardrailKind kind, Answer list, const QString& text) {
    return compileEntry(kind, list, text).map([](const EntryTest&) {});
}

EntryList::EntryList(GuardrailKind kind, Answer list, const QStringList& entries) {
    const Match ifInvalid = list == Answer::Allow ? Match::No : Match::Maybe;
    for (const QString& text : entries) {
        const Result<Test> test = compileEntry(kind, list, text);
        m_entries.push_back(test ? Entry{*test, text.trimmed().startsWith('!')}
                                 : Entry{[ifInvalid](const Subject&) { return ifInvalid; }});
    }
}

EntryList::Hit EntryList::find(const Subject& subject) const {
    Hit hit;
    for (std::size_t i = 0; i < m_entries.size(); ++i) {
        const Entry& entry = m_entries[i];
        if (hit.match == (entry.takesBack ? Match::No : Match::Yes)) {
            continue;
        }
        const Match match = entry.test(subject);
        if (entry.takesBack) {
            hit = match == Match::Yes ? Hit() : hit;
        } else if (match > hit.match) {
            hit = {match, static_cast<qsizetype>(i)};
        }
    }
    return hit;
}

} // namespace toolsluice::policy
