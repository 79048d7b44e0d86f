#pragma once

#include "core/base/result.h"

#include <QString>

namespace toolsluice {

enum class LineBreaks { Show, Keep };

/// Text from a stranger, safe for a terminal or a plain-text widget: control, invisible and
/// direction-changing characters are spelt out, as in <U+202E>. `Keep` leaves line breaks and tabs alone.
QString visibleText(QStringView text, LineBreaks lineBreaks = LineBreaks::Show);

/// At most `maxLength` characters, the last an ellipsis if any were cut.
QString shortened(const QString& text, qsizetype maxLength);

/// Loses nothing, unlike QString::fromStdString(), which drops a leading U+FEFF. Bad UTF-8 becomes U+FFFD.
QString toQString(QByteArrayView utf8);

/// Decodes a file as editors save it: UTF-8 with or without a BOM, or UTF-16 or UTF-32.
Result<QString> decodeTextFile(QByteArrayView bytes);

} // namespace toolsluice
