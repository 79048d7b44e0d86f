#include "core/effects/commands/programs.h"

#include "core/effects/commands/command_word.h"

#include <QFile>

#include <algorithm>
#include <array>
#include <mutex>
#include <unordered_map>

namespace toolsluice::effects {

namespace {

// Each list is in the order of its enum.
constexpr QStringView valueKindNames = u"text word read read-tree write write-tree write-inside destination "
                                       u"file-list folder patch revision data url "
                                       u"host remote other-host repo branch command script variable export";
constexpr QStringView traitNames =
    u"read-only any-flag no-flags one-dash bare-flags flags-first own-flags needs-operand subcommand-help "
    u"wrapper same-shell takes-assignments alters opaque downloads shell interpreter moves exits";
constexpr QStringView flagRoleNames = u"none recursive in-place first target lookup opaque";

int indexOfDataName(QStringView names, QStringView name) {
    int index = 0;
    for (const QStringView each : names.tokenize(u' ')) {
        if (each == name) {
            return index;
        }
        ++index;
    }
    qFatal("resources/commands has the unknown word \"%s\"", qPrintable(name.toString()));
}

QString commandData(const QString& name) {
    QFile file(":/commands/" + name);
    if (!file.open(QIODevice::ReadOnly)) {
        qFatal("This build lacks resources/commands/%s", qPrintable(name));
    }
    return QString::fromLatin1(file.readAll());
}

QList<QStringView> tokensOf(QStringView body) {
    QList<QStringView> tokens;
    for (const QStringView line : body.tokenize(u'\n')) {
        tokens += line.split(u' ', Qt::SkipEmptyParts);
    }
    return tokens;
}

/// Cuts `text` at the first `mark`, and returns what followed it.
std::optional<QStringView> cutAt(QStringView& text, QChar mark) {
    const qsizetype at = text.indexOf(mark);
    if (at < 0) {
        return std::nullopt;
    }
    const QStringView rest = text.mid(at + 1);
    text = text.first(at);
    return rest;
}

bool dropMark(QStringView& text, QChar mark) {
    const bool found = text.startsWith(mark);
    text = text.mid(found ? 1 : 0);
    return found;
}

void addFlagSpec(Form& form, QStringView token, bool isUnsafe) {
    FlagSpec flag{.isUnsafe = isUnsafe, .makesReadOnly = dropMark(token, '+')};
    if (const auto role = cutAt(token, '~')) {
        flag.role = static_cast<FlagRole>(indexOfDataName(flagRoleNames, *role));
    }
    if (auto kind = cutAt(token, '=')) {
        flag.takes = FlagSpec::Takes::Value;
        if (dropMark(*kind, '?')) {
            flag.takes = FlagSpec::Takes::AttachedValue;
        } else if (dropMark(*kind, '=')) {
            flag.takes = FlagSpec::Takes::NameAndValue;
        }
        flag.kind = static_cast<ValueKind>(kind->isEmpty() ? 0 : indexOfDataName(valueKindNames, *kind));
    }
    flag.name = token.left(token.indexOf(u','));
    form.hasWritingFlag =
        form.hasWritingFlag || flag.kind == ValueKind::Write || flag.role == FlagRole::InPlace;
    form.hasCommandFlag = form.hasCommandFlag || flag.kind == ValueKind::Command;
    for (const QStringView spelling : token.tokenize(u',')) {
        form.flags.insert(spelling, flag);
    }
}

void addSetting(Form& form, QStringView key, QStringView value) {
    const std::array lists{&form.helpFlags, &form.onlyOperands, &form.refusedOperands};
    if (key == u"inspect") {
        form.inspector = value;
    } else if (key == u"same-as") {
        form.shortName = value;
    } else {
        *lists.at(indexOfDataName(u"help only unless", key)) += value.split(u',');
    }
}

class ProgramTable {
public:
    ProgramTable(std::initializer_list<const char*> files, bool isOfWindows) : m_isOfWindows(isOfWindows) {
        for (const char* file : files) {
            m_texts << commandData(file);
            index(m_texts.last());
        }
    }

    static ProgramTable& instance() {
        static ProgramTable table({"shell.txt", "files.txt", "text.txt", "system.txt", "network.txt",
                                   "git.txt", "services.txt", "packages.txt"},
                                  false);
        return table;
    }

    static ProgramTable& ofWindows() {
        static ProgramTable table({"windows.txt"}, true);
        return table;
    }

    const Form* find(QStringView name) {
        const auto found = m_programs.find(name);
        if (found == m_programs.end()) {
            return nullptr;
        }
        Program& program = found->second;
        std::call_once(program.once, [&] {
            program.form = std::make_unique<Form>();
            program.form->name = found->first;
            program.form->isOfWindows = m_isOfWindows;
            for (const Entry& entry : program.entries) {
                apply(*program.form, entry.subcommands, entry.body);
            }
        });
        return program.form.get();
    }

    const QList<QStringView>& list(QStringView name) const { return m_lists.at(name); }

    QList<QStringView> names() const {
        QList<QStringView> all;
        for (const auto& each : m_programs) {
            all << each.first;
        }
        std::sort(all.begin(), all.end());
        return all;
    }

private:
    struct Entry {
        QStringView subcommands;
        QStringView body;
    };
    struct Program {
        std::vector<Entry> entries;
        std::once_flag once;
        std::unique_ptr<Form> form;
    };
    struct Hash {
        std::size_t operator()(QStringView text) const { return qHash(text); }
    };

    void index(QStringView text) {
        for (qsizetype start = 0, end = 0; start < text.size(); start = end + 1) {
            end = text.indexOf(u'\n', start);
            while (end >= 0 && text.mid(end + 1).startsWith(u' ')) {
                end = text.indexOf(u'\n', end + 1);
            }
            end = end < 0 ? text.size() : end;
            if (end > start && text[start] != '#') {
                addEntry(text.mid(start, end - start));
            }
        }
    }

    void addEntry(QStringView head) {
        // One builtin is called ":".
        const qsizetype colon = head.indexOf(u':');
        const qsizetype end = colon + (head.mid(colon).startsWith(u"::") ? 1 : 0);
        const QStringView body = head.mid(end + 1);
        head = head.first(end);
        if (head.startsWith(u'@')) {
            m_lists[head] = tokensOf(body);
            return;
        }
        const QStringView subcommands = cutAt(head, ' ').value_or(QStringView());
        for (const QStringView name : head.tokenize(u'|')) {
            m_programs[name].entries.push_back({subcommands, body});
        }
    }

    void apply(Form& form, QStringView subcommands, QStringView body) const {
        if (subcommands.isEmpty()) {
            addTokens(form, tokensOf(body));
            return;
        }
        const QStringView deeper = cutAt(subcommands, ' ').value_or(QStringView());
        for (const QStringView spellings : subcommands.tokenize(u'|')) {
            const QStringView name = spellings.left(spellings.indexOf(u','));
            std::shared_ptr<Form> child = form.subcommands.value(name);
            if (!child) {
                child =
                    std::make_shared<Form>(Form{.name = name, .parent = &form, .isOfWindows = m_isOfWindows});
            }
            for (const QStringView spelling : spellings.tokenize(u',')) {
                form.subcommands.insert(spelling, child);
            }
            apply(*child, deeper, body);
        }
    }

    void addTokens(Form& form, const QList<QStringView>& tokens) const {
        for (QStringView token : tokens) {
            const bool isUnsafe = dropMark(token, '!');
            if (token.startsWith(u'@')) {
                addTokens(form, list(token));
            } else if (token.startsWith(u'-') || token.startsWith(u'+') || token.startsWith(u'/')) {
                addFlagSpec(form, token, isUnsafe);
            } else if (dropMark(token, '<')) {
                const bool repeats = token.endsWith(u"...>");
                const int kind = indexOfDataName(valueKindNames, token.chopped(repeats ? 4 : 1));
                form.operands.push_back({static_cast<ValueKind>(kind), repeats, isUnsafe});
            } else if (const auto value = cutAt(token, '=')) {
                addSetting(form, token, *value);
            } else {
                form.traits |= static_cast<Trait>(1 << indexOfDataName(traitNames, token));
            }
        }
    }

    bool m_isOfWindows;
    QStringList m_texts;
    std::unordered_map<QStringView, Program, Hash> m_programs;
    std::unordered_map<QStringView, QList<QStringView>, Hash> m_lists;
};

const Form* flagGiverOf(const Form& form) {
    return form.parent != nullptr && !form.parent->is(Trait::OwnFlags) ? form.parent : nullptr;
}

} // namespace

const FlagSpec* Form::findFlag(QStringView spelling) const {
    for (const Form* form = this; form != nullptr; form = flagGiverOf(*form)) {
        if (const auto found = form->flags.constFind(spelling); found != form->flags.cend()) {
            return &*found;
        }
    }
    return nullptr;
}

const FlagSpec* Form::findAbbreviated(QStringView start) const {
    for (const Form* form = this; form != nullptr; form = flagGiverOf(*form)) {
        // The first by the alphabet, so that the answer does not depend on the order of the table.
        auto best = form->flags.cend();
        for (auto each = form->flags.cbegin(); each != form->flags.cend(); ++each) {
            if (each.key().startsWith(start) && (best == form->flags.cend() || each.key() < best.key())) {
                best = each;
            }
        }
        if (best != form->flags.cend()) {
            return &*best;
        }
    }
    return nullptr;
}

const Form* findProgram(QStringView name) {
    return ProgramTable::instance().find(name);
}

QList<QStringView> knownPrograms() {
    return ProgramTable::instance().names();
}

const Form* findWindowsProgram(QStringView name) {
    return ProgramTable::ofWindows().find(name);
}

QList<QStringView> knownWindowsPrograms() {
    return ProgramTable::ofWindows().names();
}

bool isListed(QStringView list, QStringView text) {
    return std::ranges::any_of(ProgramTable::instance().list(list),
                               [&](QStringView pattern) { return matchesStars(pattern, text); });
}

QStringList commandDataLines(const QString& file) {
    QStringList lines = commandData(file).split('\n', Qt::SkipEmptyParts);
    lines.removeIf([](const QString& line) { return line.startsWith('#'); });
    return lines;
}

} // namespace toolsluice::effects
