#include "core/detect/masking.h"

#include "core/base/text.h"
#include "core/detect/secrets.h"
#include "core/json/json.h"

#include <algorithm>

namespace toolsluice::detect {

namespace {

constexpr const char* mask = "[masked]";
constexpr qsizetype maxValueLength = 2048;
/// Once a call's long values have used `textBudget`, the others are cut to this.
constexpr qsizetype shortValueLength = 128;
constexpr qsizetype textBudget = qsizetype{16} * 1024;
constexpr qsizetype maxKeyLength = 128;
constexpr int maxValueCount = 500;
constexpr int maxStoredDepth = 16;
constexpr qsizetype maxPointerCount = 100;
/// A shorter secret would match ordinary words in a message.
constexpr qsizetype minEchoLength = 4;

/// As much of a huge string as maskedText() looks at.
QByteArrayView headOf(const std::string& utf8, qsizetype length) {
    return {utf8.data(), std::min<qsizetype>(std::ssize(utf8), 8 * length)};
}

/// Drops a leading U+FEFF, as a server might, so that it cannot hide an option or the echo of a secret.
QString comparedText(const Json& text, qsizetype length) {
    return QString::fromUtf8(headOf(text.get_ref<const std::string&>(), length));
}

/// Whether the object names a secret, as in {"name": "API_KEY", "value": "..."}.
bool isSecretPair(const Json& object) {
    return std::ranges::any_of(std::array{"name", "key"}, [&](const char* key) {
        const Json* name = findMember(object, key);
        return name != nullptr && name->is_string() &&
               isSecretName(std::string_view(name->get_ref<const std::string&>()).substr(0, maxKeyLength));
    });
}

class Masker {
public:
    explicit Masker(bool hidesAll) : m_hidesAll(hidesAll) {}

    MaskedArguments run(const Json& arguments) {
        const bool isHidden = m_hidesAll && !arguments.is_object();
        m_masked.json = compactJson(isHidden ? hide(arguments, {}) : copy(arguments, {}, 0));
        if (m_masked.redacted.size() > maxPointerCount) {
            m_masked.redacted = QStringList{""};
        }
        return m_masked;
    }

private:
    Json copy(const Json& value, const QString& pointer, int depth) {
        --m_valuesLeft;
        if (value.is_string()) {
            return copyText(value.get_ref<const std::string&>(), pointer);
        }
        if (!value.is_structured()) {
            return value;
        }
        Json kept = value.is_object() ? copyObject(value, pointer, depth) : copyArray(value, pointer, depth);
        if (kept.size() < value.size()) {
            m_masked.redacted << pointer;
        }
        return kept;
    }

    /// The top level has a reserve, so that one long list does not crowd out the arguments after it.
    bool hasRoom(int depth) const {
        return depth < maxStoredDepth && m_valuesLeft > (depth == 0 ? -maxValueCount / 5 : 0);
    }

    Json copyText(const std::string& utf8, const QString& pointer) {
        const qsizetype length = m_textLeft > 0 ? maxValueLength : shortValueLength;
        std::string kept = maskedText(toQString(headOf(utf8, length)), length).toStdString();
        m_textLeft -= static_cast<qsizetype>(kept.size());
        if (kept != utf8) {
            m_masked.redacted << pointer;
        }
        return kept;
    }

    Json copyArray(const Json& array, const QString& pointer, int depth) {
        Json kept = Json::array();
        bool isSecret = false;
        for (auto item = array.begin(); item != array.end() && hasRoom(depth); ++item) {
            const QString place = pointer + '/' + QString::number(kept.size());
            kept.push_back(isSecret ? hide(*item, place) : copy(*item, place, depth + 1));
            isSecret = item->is_string() && isSecretOption(comparedText(*item, maxKeyLength));
        }
        return kept;
    }

    Json copyObject(const Json& object, const QString& pointer, int depth) {
        Json kept = Json::object();
        const bool isPair = object.contains("value") && isSecretPair(object);
        for (auto member = object.begin(); member != object.end() && hasRoom(depth); ++member) {
            const QString key = toQString(headOf(member.key(), maxKeyLength));
            if (maskedText(key, maxKeyLength) != key) {
                --m_valuesLeft;
                continue;
            }
            const QString place = pointer + '/' + pointerSegment(key);
            const bool isSecret = m_hidesAll || isSecretName(member.key()) || (isPair && key == "value");
            appendMember(kept, member.key(),
                         isSecret ? hide(*member, place) : copy(*member, place, depth + 1));
        }
        return kept;
    }

    Json hide(const Json& value, const QString& pointer) {
        --m_valuesLeft;
        if (value.is_null() || (value.is_boolean() && !m_hidesAll)) {
            return value;
        }
        noteSecrets(value, 0);
        m_masked.redacted << pointer;
        return mask;
    }

    void noteSecrets(const Json& value, int depth) {
        if (!value.is_structured()) {
            m_masked.secrets << (value.is_string() ? comparedText(value, maxValueLength)
                                                   : toQString(compactJson(value)));
            return;
        }
        for (auto item = value.begin();
             item != value.end() && depth < maxStoredDepth && m_masked.secrets.size() < maxValueCount;
             ++item) {
            noteSecrets(*item, depth + 1);
        }
    }

    bool m_hidesAll;
    MaskedArguments m_masked;
    int m_valuesLeft = maxValueCount;
    qsizetype m_textLeft = textBudget;
};

} // namespace

MaskedArguments maskArguments(const Json& arguments) {
    return Masker(false).run(arguments);
}

MaskedArguments maskAllValues(const Json& arguments) {
    return Masker(true).run(arguments);
}

bool isMaskedText(const QString& text) {
    return text.contains(mask) || text.endsWith(u'…');
}

QString maskedText(QString text, qsizetype maxLength, const QStringList& secrets) {
    if (text.isEmpty()) {
        return text;
    }
    // The final cut comes after masking, because the first half of a secret would not be recognised.
    text = shortened(text, 2 * maxLength);
    for (const QString& secret : secrets) {
        if (secret.size() >= minEchoLength) {
            text = shortened(text.replace(secret, mask), 2 * maxLength);
        }
    }
    return shortened(withoutSecrets(text, mask), maxLength);
}

QStringList maskedWords(const QStringList& words) {
    constexpr qsizetype maxWordLength = 1 << 17;
    QStringList kept;
    for (const QString& word : words) {
        const bool isSecret = !kept.isEmpty() && isSecretOption(kept.last()) && !word.startsWith('-');
        kept << (isSecret ? mask : maskedText(word, maxWordLength));
    }
    return kept;
}

} // namespace toolsluice::detect
