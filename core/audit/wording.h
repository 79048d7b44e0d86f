#pragma once

#include "core/base/text.h"

namespace toolsluice::audit {

/// "1 tool", "3 tools"
inline QString countOf(qint64 count, const QString& noun) {
    return QString("%1 %2%3").arg(QString::number(count), noun, count == 1 ? "" : "s");
}

/// A server may give a tool a name of any length.
inline QString shortName(const QString& name) {
    constexpr qsizetype maxLength = 60;
    return shortened(name, maxLength);
}

/// "a, b and 3 more"
inline QString listOf(const QStringList& names) {
    constexpr qsizetype maxNamed = 3;
    QStringList shown = names.mid(0, names.size() > maxNamed ? maxNamed - 1 : maxNamed);
    std::ranges::transform(shown, shown.begin(), shortName);
    if (shown.size() < names.size()) {
        shown << QString("%1 more").arg(names.size() - shown.size());
    }
    const QString last = shown.isEmpty() ? QString() : shown.takeLast();
    return shown.isEmpty() ? last : shown.join(", ") + " and " + last;
}

} // namespace toolsluice::audit
