#include "core/base/text.h"

#include <QStringDecoder>

namespace toolsluice {

namespace {

bool isBlankLookingLetter(char32_t point) {
    constexpr std::u32string_view fillers = U"\u034f\u115f\u1160\u17b4\u17b5\u2800\u3164\uffa0";
    const bool isVariationSupplement = point >= 0xE0100 && point <= 0xE01EF;
    return isVariationSupplement || fillers.find(point) != std::u32string_view::npos;
}

bool isInvisible(char32_t point) {
    switch (QChar::category(point)) {
    case QChar::Other_Control:
    case QChar::Other_Format:
    case QChar::Other_Surrogate:
    case QChar::Separator_Line:
    case QChar::Separator_Paragraph:
        return true;
    default:
        return isBlankLookingLetter(point) || (point >= 0xE0000 && point <= 0xE007F);
    }
}

QStringConverter::Encoding encodingOf(QByteArrayView bytes) {
    if (const auto marked = QStringConverter::encodingForData(bytes)) {
        return *marked;
    }
    // Without a BOM, UTF-16 gives itself away by the zero half of its first ASCII character.
    if (bytes.size() >= 2 && (bytes[0] == '\0') != (bytes[1] == '\0')) {
        return bytes[0] == '\0' ? QStringConverter::Utf16BE : QStringConverter::Utf16LE;
    }
    return QStringConverter::Utf8;
}

} // namespace

QString visibleText(QStringView text, LineBreaks lineBreaks) {
    QString source = text.toString();
    if (lineBreaks == LineBreaks::Keep) {
        source.replace("\r\n", "\n");
    }
    QString shown;
    shown.reserve(source.size());
    for (const char32_t point : source.toUcs4()) {
        const bool isLayout = point == '\n' || point == '\t';
        if (!isInvisible(point) || (isLayout && lineBreaks == LineBreaks::Keep)) {
            shown += QStringView(QChar::fromUcs4(point));
        } else if (isLayout) {
            shown += point == '\n' ? "\\n" : "\\t";
        } else {
            shown += "<U+" + QString::number(point, 16).toUpper().rightJustified(4, '0') + '>';
        }
    }
    return shown;
}

QString shortened(const QString& text, qsizetype maxLength) {
    if (text.size() <= maxLength) {
        return text;
    }
    QString start = text.left(maxLength - 1);
    if (!start.isEmpty() && start.back().isHighSurrogate()) {
        start.chop(1);
    }
    return start + QChar(u'…');
}

QString toQString(QByteArrayView utf8) {
    return QStringDecoder(QStringDecoder::Utf8,
                          QStringDecoder::Flag::ConvertInitialBom | QStringDecoder::Flag::Stateless)
        .decode(utf8);
}

Result<QString> decodeTextFile(QByteArrayView bytes) {
    const QStringConverter::Encoding encoding = encodingOf(bytes);
    QStringDecoder decoder(encoding, QStringConverter::Flag::Stateless);
    const QString text = decoder.decode(bytes);
    if (decoder.hasError()) {
        const qsizetype line =
            QStringView(text).left(text.indexOf(QChar::ReplacementCharacter)).count('\n') + 1;
        return failure(QString("line %1 is not valid %2; save the file as UTF-8")
                           .arg(QString::number(line), QStringConverter::nameForEncoding(encoding)));
    }
    return text;
}

} // namespace toolsluice
