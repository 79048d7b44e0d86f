#include "core/risk/reading/vocabulary.h"

#include "core/risk/reading/sections.h"

#include <algorithm>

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

Result<Senses> parseSenses(const QList<QStringView>& labels) {
    Senses senses;
    for (const QStringView label : labels) {
        const auto* name =
            std::ranges::find_if(senseNames, [&](const char* each) { return label == QLatin1String(each); });
        if (name == senseNames.end()) {
            return failure(QString("\"%1\" is not a sense").arg(label));
        }
        senses.add({static_cast<Sense>(name - senseNames.begin())});
    }
    return senses;
}

char16_t foldedInitialOf(QStringView word) {
    const QChar first = word.front();
    return (first.unicode() < 0x80 || isUnspaced(first) ? first.toLower() : foldedWord(word).front())
        .unicode();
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
    Language& language = m_languages.emplace_back(Language{.text = text});
    QList<QStringView> labels;
    Result<Senses> senses;
    for (const QStringView rawLine : QStringView(language.text).tokenize(u'\n')) {
        const QStringView line = rawLine.trimmed();
        if (line.startsWith('[') && line.endsWith(']')) {
            labels = line.sliced(1).chopped(1).split(u' ', Qt::SkipEmptyParts);
            senses = labels.contains(u"endings") ? Senses() : parseSenses(labels);
        } else if (line.startsWith('#') || labels.isEmpty()) {
            continue;
        } else if (labels.contains(u"endings")) {
            language.addEndings(labels, line);
        } else {
            for (const QStringView word : line.tokenize(u' ', Qt::SkipEmptyParts)) {
                language.words.at(foldedInitialOf(word) % pageCount).emplace_back(word, senses.value());
            }
        }
        if (!senses) {
            return failure(senses.error());
        }
    }
    return {};
}

const Meaning* Vocabulary::find(const QString& key) const {
    const QHash<QString, Meaning>& meanings = pageOf(key).meanings;
    const auto found = meanings.constFind(key);
    return found == meanings.cend() ? nullptr : &*found;
}

const Vocabulary::Page& Vocabulary::pageOf(const QString& key) const {
    const std::size_t number = key.isEmpty() ? 0 : key.front().unicode() % pageCount;
    Page& page = m_pages->at(number);
    std::call_once(page.isFilled, [&] {
        for (const Language& language : m_languages) {
            page.addWords(language, number, &language == m_languages.data());
        }
    });
    return page;
}

void Vocabulary::Language::addEndings(const QList<QStringView>& labels, QStringView rules) {
    const WordForm unlessGerund = labels.contains(u"suffixed") ? WordForm::Suffixed : WordForm::Base;
    const WordForm form = labels.contains(u"gerund") ? WordForm::Gerund : unlessGerund;
    for (const QStringView rule : rules.tokenize(u' ', Qt::SkipEmptyParts)) {
        const qsizetype arrow = rule.indexOf('>');
        endings.push_back({rule.left(arrow).toString(), rule.sliced(arrow + 1).toString(), form});
    }
}

/// A verb phrase inflects its first word ("signs in"), and any other its last ("pull requests").
std::optional<QString> Vocabulary::Ending::inflect(const QString& key, Senses senses) const {
    const bool isVerb = senses.hasAny(verbSenses);
    const qsizetype stemEnd = isVerb && key.contains('_') ? key.indexOf('_') : key.size();
    const QStringView stem = QStringView(key).left(stemEnd);
    const bool isInflectable = isVerb || (form == WordForm::Suffixed && !senses.hasAny(uninflectedSenses));
    // The first letter stays, and so the page.
    if (!isInflectable || stem.size() <= from.size() || !stem.endsWith(from)) {
        return std::nullopt;
    }
    return key.left(stemEnd - from.size()) + to + key.mid(stemEnd);
}

void Vocabulary::Page::addWords(const Language& language, std::size_t number, bool isNative) {
    QStringList words;
    QHash<QString, Senses> senses;
    for (const auto& [word, its] : language.words.at(number)) {
        words << foldedWord(word);
        senses[words.last()].add(its);
    }
    for (const QString& word : words) {
        addWord(word, {senses.value(word), WordForm::Base, isNative});
    }
    for (const QString& word : words) {
        const Senses its = senses.value(word);
        for (const Ending& ending : language.endings) {
            if (const auto key = ending.inflect(word, its)) {
                addWord(*key, {its, ending.form, isNative});
            }
        }
    }
}

void Vocabulary::Page::addWord(const QString& key, Meaning meaning) {
    if (meanings.contains(key)) {
        return;
    }
    meanings.insert(key, meaning);
    for (qsizetype length = 1; length < key.size(); ++length) {
        if (key[length] == '_' || isUnspaced(key[length])) {
            beginnings.insert(key.left(length));
        }
    }
}

} // namespace toolsluice::risk
