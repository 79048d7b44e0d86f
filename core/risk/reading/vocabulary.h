#pragma once

#include "core/base/result.h"
#include "core/risk/reading/sense.h"

#include <QHash>
#include <QSet>
#include <QStringList>

#include <array>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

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

/// The words are entered by their first letter, when a lookup first needs it: a hook reads one name and ends.
class Vocabulary {
public:
    /// The languages in resources/risk/words.
    static const Vocabulary& builtIn();

    /// A word that an earlier language has keeps its meaning. Only before the first lookup.
    Result<> addLanguage(const QString& text);

    /// `key` is a folded word, or several joined by `_`. Null if unknown.
    const Meaning* find(const QString& key) const;
    /// Whether some longer entry begins with these words or, in scripts without spaces, these characters.
    bool continues(const QString& key) const { return pageOf(key).beginnings.contains(key); }

private:
    static constexpr std::size_t pageCount = 127;

    /// `y>ies` in an `[endings ...]` section.
    struct Ending {
        QString from;
        QString to;
        WordForm form = WordForm::Base;

        std::optional<QString> inflect(const QString& key, Senses senses) const;
    };

    struct Language {
        QString text;
        /// Views of `text`, in its order, so that clashes between inflections always end the same way.
        std::array<std::vector<std::pair<QStringView, Senses>>, pageCount> words;
        std::vector<Ending> endings;

        void addEndings(const QList<QStringView>& labels, QStringView rules);
    };

    struct Page {
        std::once_flag isFilled;
        QHash<QString, Meaning> meanings;
        QSet<QString> beginnings;

        void addWords(const Language& language, std::size_t number, bool isNative);
        void addWord(const QString& key, Meaning meaning);
    };

    const Page& pageOf(const QString& key) const;

    std::vector<Language> m_languages;
    std::unique_ptr<std::array<Page, pageCount>> m_pages = std::make_unique<std::array<Page, pageCount>>();
};

/// Chinese, Japanese and Korean, where words are found by dictionary and not by spaces.
bool isUnspaced(QChar character);

} // namespace toolsluice::risk
