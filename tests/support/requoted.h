#pragma once

#include <QByteArray>

namespace toolsluice::test {

/// JSON that was written with ' for ". Raw strings would do, but moc cannot read them.
inline QByteArray requoted(QByteArray text) {
    return text.replace('\'', '"');
}

} // namespace toolsluice::test
