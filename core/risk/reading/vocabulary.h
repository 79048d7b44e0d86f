#pragma once

#include "core/base/result.h"
#include "core/risk/reading/sense.h"

#include <QHash>
#include <QSet>
#include <QStringList>

namespace toolsluice::risk {

/// `Suffixed` is a plural or a third person, which look alike in English.
enum class WordForm { Base, Suffixed, Gerund };

struct Meaning {
    Senses senses;
    WordForm form = WordForm::Base;
    /// Of the language that was added first, which is English.
    bool isNative = false;
};

/// Lower case, without accents, width variants or invisible characters.
QString foldedWord(QStringView word);

class Vocabulary {
public:
    /// The languages in resources/risk/words.
    static const Vocabulary& builtIn();

    /// A word that an earlier language has keeps its meaning.
    Result<> addLanguage(const QString& text);

    /// `key` is a folded word, or several joined by `_`. Null if unknown.
    const Meaning* find(const QString& key) const;
    /// Whether some longer entry begins with these words or, in scripts without spaces, these characters.
    bool continues(const QString& key) const { return m_beginnings.contains(key); }

private:
    void addWord(const QString& key, Meaning meaning);

    QHash<QString, Meaning> m_meanings;
    QSet<QString> m_beginnings;
};

/// Chinese, Japanese and Korean, where words are found by dictionary and not by spaces.
bool isUnspaced(QChar character);

} // namespace toolsluice::risk
