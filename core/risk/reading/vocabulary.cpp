#include "core/risk/reading/vocabulary.h"

#include "core/risk/reading/sections.h"

#include <algorithm>
#include <array>
#include <optional>

namespace toolsluice::risk {

namespace {

/// In the order of Sense.
constexpr std::array senseNames{
    "read",       "derive",       "write",         "execute",     "destroy",   "pay",       "vague",
    "commit",     "amend",        "move",          "trade",       "start",     "stop",      "operate",
    "detach",     "replace",      "light",         "query",       "settle",    "steer",     "unfold",
    "probe",      "assemble",     "convert",       "sweep",       "nounlike",  "leading",   "fetching",
    "yielding",   "question",     "deal",          "asset",       "runnable",  "process",   "surface",
    "link",       "file",         "code",          "lookup",      "artefact",  "case",      "readable",
    "connection", "host",         "record",        "info",        "showing",   "money",     "unpaid",
    "spends",     "irreversible", "interface",     "sql",         "database",  "searching", "read-only",
    "mutation",   "selector",     "code-argument", "safeguard",   "evaluated", "examining", "ambiguous",
    "enforced",   "amount",       "payee",         "signing",     "page",      "authoring", "private",
    "untrusted",  "outbound",     "address",       "joiner",      "filler",    "article",   "determiner",
    "pronoun",    "lead-in",      "aside",         "preposition", "negation",  "foreign",   "neutral"};
static_assert(senseNames.size() == static_cast<std::size_t>(Sense::Neutral) + 1);

constexpr Senses uninflectedSenses{Sense::Joiner,      Sense::Filler,   Sense::LeadIn,  Sense::Aside,
                                   Sense::Preposition, Sense::Negation, Sense::Foreign, Sense::Determiner};

/// `y>ies` in an `[endings ...]` section.
struct Ending {
    QString from;
    QString to;
    WordForm form = WordForm::Base;
};

struct Language {
    /// In file order, so that clashes between inflections always end the same way.
    QStringList words;
    QHash<QString, Senses> senses;
    std::vector<Ending> endings;
};

Result<Senses> parseSenses(const QStringList& labels) {
    Senses senses;
    for (const QString& label : labels) {
        const auto* name = std::find(senseNames.begin(), senseNames.end(), label);
        if (name == senseNames.end()) {
            return failure(QString("\"%1\" is not a sense").arg(label));
        }
        senses.add({static_cast<Sense>(name - senseNames.begin())});
    }
    return senses;
}

void addEndings(Language& language, const QStringList& labels, const QStringList& rules) {
    const WordForm unlessGerund = labels.contains("suffixed") ? WordForm::Suffixed : WordForm::Base;
    const WordForm form = labels.contains("gerund") ? WordForm::Gerund : unlessGerund;
    for (const QString& rule : rules) {
        language.endings.push_back({rule.section('>', 0, 0), rule.section('>', 1), form});
    }
}

Result<Language> parseLanguage(const QString& text) {
    Language language;
    for (const Section& section : readSections(text)) {
        const QStringList words = section.lines.join(' ').split(' ', Qt::SkipEmptyParts);
        if (section.labels.contains("endings")) {
            addEndings(language, section.labels, words);
            continue;
        }
        const auto senses = parseSenses(section.labels);
        if (!senses) {
            return failure(senses.error());
        }
        for (const QString& word : words) {
            language.words.append(foldedWord(word));
            language.senses[language.words.last()].add(*senses);
        }
    }
    language.words.removeDuplicates();
    return language;
}

/// A verb phrase inflects its first word ("signs in"), and any other its last ("pull requests").
std::optional<QString> inflected(const QString& key, Senses senses, const Ending& ending) {
    const bool isVerb = senses.hasAny(verbSenses);
    const qsizetype stemEnd = isVerb && key.contains('_') ? key.indexOf('_') : key.size();
    const QStringView stem = QStringView(key).left(stemEnd);
    const bool isInflectable =
        isVerb || (ending.form == WordForm::Suffixed && !senses.hasAny(uninflectedSenses));
    if (!isInflectable || !stem.endsWith(ending.from)) {
        return std::nullopt;
    }
    return key.left(stemEnd - ending.from.size()) + ending.to + key.mid(stemEnd);
}

} // namespace

bool isUnspaced(QChar character) {
    const char16_t unit = character.unicode();
    return (unit >= 0x3040 && unit <= 0x9FFF) || (unit >= 0xAC00 && unit <= 0xD7AF);
}

QString foldedWord(QStringView word) {
    QString folded = word.toString().toLower();
    const bool isAscii =
        std::all_of(word.begin(), word.end(), [](QChar each) { return each.unicode() < 0x80; });
    if (isAscii || std::any_of(word.begin(), word.end(), isUnspaced)) {
        return folded;
    }
    folded = folded.normalized(QString::NormalizationForm_KD).replace(u'’', u'\'');
    folded.removeIf([](QChar each) { return each.isMark() || each.category() == QChar::Other_Format; });
    return folded;
}

const Vocabulary& Vocabulary::builtIn() {
    static const Vocabulary vocabulary = [] {
        Vocabulary loaded;
        for (const char* language : {"en", "es", "pt", "fr", "de", "ru", "zh", "ja", "ko", "it", "nl", "pl",
                                     "tr", "id", "vi", "sv", "other"}) {
            if (const auto added = loaded.addLanguage(embeddedText(QString("words/%1.txt").arg(language)));
                !added) {
                qFatal("resources/risk/words/%s.txt: %s", language, qPrintable(added.error().message));
            }
        }
        return loaded;
    }();
    return vocabulary;
}

Result<> Vocabulary::addLanguage(const QString& text) {
    const auto language = parseLanguage(text);
    if (!language) {
        return failure(language.error());
    }
    const bool isNative = m_meanings.isEmpty();
    for (const QString& word : language->words) {
        addWord(word, {language->senses.value(word), WordForm::Base, isNative});
    }
    for (const QString& word : language->words) {
        const Senses senses = language->senses.value(word);
        for (const Ending& ending : language->endings) {
            if (const auto key = inflected(word, senses, ending)) {
                addWord(*key, {senses, ending.form, isNative});
            }
        }
    }
    return {};
}

const Meaning* Vocabulary::find(const QString& key) const {
    const auto found = m_meanings.constFind(key);
    return found == m_meanings.cend() ? nullptr : &*found;
}

void Vocabulary::addWord(const QString& key, Meaning meaning) {
    if (m_meanings.contains(key)) {
        return;
    }
    m_meanings.insert(key, meaning);
    for (qsizetype length = 1; length < key.size(); ++length) {
        if (key[length] == '_' || isUnspaced(key[length])) {
            m_beginnings.insert(key.left(length));
        }
    }
}

} // namespace toolsluice::risk
