#pragma once

#include <QVariant>

struct sqlite3_stmt;

namespace toolsluice::store {

/// The row that a query stands on. It is valid only during the call that it is handed to.
class Row {
public:
    explicit Row(sqlite3_stmt* statement) : m_statement(statement) {}

    /// A qint64, a double, a QString, a QByteArray for a blob, or nothing for NULL.
    QVariant value(int column) const;
    bool isNull(int column) const;

private:
    sqlite3_stmt* m_statement;
};

} // namespace toolsluice::store
