#include "core/store/db/row.h"

#include "core/base/text.h"

#include <sqlite3.h>

namespace toolsluice::store {

QVariant Row::value(int column) const {
    const int type = sqlite3_column_type(m_statement, column);
    switch (type) {
    case SQLITE_NULL:
        return {};
    case SQLITE_INTEGER:
        return qint64{sqlite3_column_int64(m_statement, column)};
    case SQLITE_FLOAT:
        return sqlite3_column_double(m_statement, column);
    default:
        break;
    }
    const auto* start = static_cast<const char*>(sqlite3_column_blob(m_statement, column));
    const QByteArrayView bytes(start != nullptr ? start : "", sqlite3_column_bytes(m_statement, column));
    if (type == SQLITE_BLOB) {
        return bytes.toByteArray();
    }
    return toQString(bytes);
}

bool Row::isNull(int column) const {
    return sqlite3_column_type(m_statement, column) == SQLITE_NULL;
}

} // namespace toolsluice::store
