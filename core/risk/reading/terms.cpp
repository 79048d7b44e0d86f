#include "core/risk/reading/terms.h"

#include "core/base/text.h"

#include <algorithm>

namespace toolsluice::risk {

namespace {

enum class Writing { Name, Prose };

using Pieces = std::vector<QStringView>;

bool isWordCharacter(QChar character) {
    return !isUnspaced(character) && (character.isLetterOrNumber() || character.isMark() ||
                                      character.category() == QChar::Other_Format);
}

bool startsCamelCaseWord(QStringView text, qsizetype at) {
    const QChar before = text[at - 1];
    if (!text[at].isUpper()) {
        return text[at].isDigit() && before.isLetter();
    }
    const bool endsAcronym = at + 2 < text.size() && text[at + 1].isLower() && text[at + 2].isLower();
    return !before.isUpper() || endsAcronym;
}

/// In prose, `delete_file` and `a.b` stay whole: they mention another tool, and are not this one's verb.
qsizetype wordEnd(QStringView text, qsizetype start, Writing writing) {
    qsizetype at = start + 1;
    for (; at < text.size(); ++at) {
        const bool isConnector = writing == Writing::Prose && QStringView(u"_.'’").contains(text[at]) &&
                                 at + 1 < text.size() && isWordCharacter(text[at + 1]);
        const bool isElision = isConnector && at == start + 1 && text[at] != '.' && text[at] != '_';
        if (isElision || (!isConnector && !isWordCharacter(text[at])) ||
            (writing == Writing::Name && startsCamelCaseWord(text, at))) {
            break;
        }
    }
    return at;
}

bool endsSentence(QStringView piece) {
    return piece.size() == 1 && QStringView(u".!?;\n。！？；").contains(piece[0]);
}

/// Words, single unspaced characters, and the punctuation that matters.
Pieces piecesOf(QStringView text, Writing writing) {
    Pieces pieces;
    for (qsizetype at = 0; at < text.size();) {
        const bool isWord = isWordCharacter(text[at]);
        const QStringView piece = text.sliced(at, isWord ? wordEnd(text, at, writing) - at : 1);
        const bool isDash = QStringView(u"-–—").contains(text[at]) && at > 0 && text[at - 1] == ' ';
        const bool isPunctuation =
            isDash || endsSentence(piece) || QStringView(u",:/&()[]|，：、（）【】").contains(text[at]);
        if (isWord || isUnspaced(text[at]) || (isPunctuation && writing == Writing::Prose)) {
            pieces.push_back(piece);
        }
        at += piece.size();
    }
    return pieces;
}

/// To "redelegate" is to delegate.
Term withoutPrefix(const Term& term) {
    constexpr qsizetype shortestWord = 6;
    if (term.text.size() < shortestWord || !term.text.startsWith(u"re", Qt::CaseInsensitive)) {
        return term;
    }
    const Meaning* meaning = Vocabulary::builtIn().find(foldedWord(term.text.sliced(2)));
    const bool acts = meaning != nullptr && meaning->isNative &&
                      meaning->senses.hasAny({Sense::Write, Sense::Execute, Sense::Destroy, Sense::Pay});
    return acts ? Term{term.text, meaning->senses, meaning->form} : term;
}

/// The longest entry of the vocabulary that starts at `at`, which moves past it.
Term takeTerm(const Pieces& pieces, std::size_t& at) {
    const Vocabulary& vocabulary = Vocabulary::builtIn();
    const QStringView first = pieces[at];
    Term term{.text = first};
    QString key = foldedWord(first);
    for (std::size_t next = ++at;; ++next) {
        if (const Meaning* meaning = vocabulary.find(key)) {
            term = {QStringView(first.begin(), pieces[next - 1].end()), meaning->senses, meaning->form};
            at = next;
        }
        if (next == pieces.size() || !vocabulary.continues(key)) {
            return term.senses.isEmpty() ? withoutPrefix(term) : term;
        }
        if (!isUnspaced(pieces[next][0])) {
            key += '_';
        }
        key += foldedWord(pieces[next]);
    }
}

/// Splits the English "deletefile" and "userdelete", but not "settings" or "target".
Terms splitCompound(const Term& term) {
    constexpr qsizetype shortestWord = 3;
    constexpr qsizetype unmistakableLength = 6;
    constexpr qsizetype maxCompoundLength = 40;
    const Vocabulary& vocabulary = Vocabulary::builtIn();
    const auto part = [&](QStringView text) {
        const Meaning* meaning = vocabulary.find(foldedWord(text));
        return meaning != nullptr && meaning->isNative ? Term{text, meaning->senses, meaning->form}
                                                       : Term{.text = text};
    };
    const auto leads = [&](const Term& verb, const Term& rest) {
        // A product's name, such as "browserbase", must not pass for reading.
        const bool isUnmistakable = verb.isCertainVerb() && !verb.has(Sense::Read) &&
                                    verb.text.size() >= unmistakableLength && rest.text.size() > shortestWord;
        return verb.isVerb() && verb.form == WordForm::Base && (isUnmistakable || !rest.senses.isEmpty());
    };
    const bool mayBeCompound = term.senses.isEmpty() && term.text.size() <= maxCompoundLength;
    for (qsizetype cut = shortestWord; mayBeCompound && cut <= term.text.size() - shortestWord; ++cut) {
        const Term left = part(term.text.first(cut));
        const Term right = part(term.text.sliced(cut));
        if (leads(left, right) || (right.isCertainVerb() && leads(right, left))) {
            return {left, right};
        }
    }
    return {term};
}

/// A mention of another tool means nothing here, and an adverb can stand before any verb.
Term inProse(const Term& term) {
    constexpr qsizetype shortestAdverb = 6;
    if (term.text.contains('_')) {
        return {.text = term.text};
    }
    const bool isAdverb =
        term.senses.isEmpty() && term.text.size() >= shortestAdverb && term.text.endsWith(u"ly");
    return isAdverb ? Term{.text = term.text, .senses = {Sense::Filler}} : term;
}

void putVerbFirst(Terms& terms) {
    const bool isVerbFinal = std::any_of(terms.begin(), terms.end(), [](const Term& term) {
        const QChar::Script script = term.text[0].script();
        return script == QChar::Script_Hangul || script == QChar::Script_Hiragana;
    });
    if (isVerbFinal) {
        std::reverse(terms.begin(), terms.end());
    }
}

} // namespace

Terms termsOfName(QStringView name) {
    const Pieces pieces = piecesOf(name, Writing::Name);
    Terms terms;
    for (std::size_t at = 0; at < pieces.size();) {
        const Terms parts = splitCompound(takeTerm(pieces, at));
        terms.insert(terms.end(), parts.begin(), parts.end());
    }
    putVerbFirst(terms);
    return terms;
}

std::vector<Terms> sentencesOf(QStringView text) {
    const Pieces pieces = piecesOf(text, Writing::Prose);
    std::vector<Terms> sentences(1);
    for (std::size_t at = 0; at < pieces.size();) {
        const Term term = takeTerm(pieces, at);
        if (endsSentence(term.text)) {
            sentences.emplace_back();
        } else {
            sentences.back().push_back(inProse(term));
        }
    }
    std::erase_if(sentences, [](const Terms& sentence) { return sentence.empty(); });
    std::for_each(sentences.begin(), sentences.end(), putVerbFirst);
    return sentences;
}

Senses sensesOf(const Terms& terms) {
    Senses senses;
    for (const Term& term : terms) {
        senses.add(term.senses);
    }
    return senses;
}

bool isForeign(const Terms& terms) {
    constexpr std::size_t tellingLength = 4;
    if (terms.size() >= tellingLength && sensesOf(terms).isEmpty()) {
        return true;
    }
    return std::any_of(terms.begin(), terms.end(), [](const Term& term) {
        const auto isForeignLetter = [](QChar each) {
            return each.unicode() >= 0x80 && each.isLetter() && !isUnspaced(each);
        };
        return term.has(Sense::Foreign) || std::any_of(term.text.begin(), term.text.end(), isForeignLetter);
    });
}

QString quoteOf(const Term& one, const Term& other) {
    constexpr qsizetype maxQuoteLength = 60;
    const QStringView span(std::min(one.text.begin(), other.text.begin()),
                           std::max(one.text.end(), other.text.end()));
    return visibleText(shortened(span.toString(), maxQuoteLength));
}

} // namespace toolsluice::risk
