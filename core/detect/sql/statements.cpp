#include "core/detect/sql/statements.h"

namespace toolsluice::detect {

QString nameOf(SqlKind kind) {
    constexpr std::array names{"select", "insert", "update", "delete", "create", "alter", "drop", "other"};
    return names.at(static_cast<std::size_t>(kind));
}

SqlReading readSql(QStringView /*text*/) {
    return {.unclear = "SQL is not read yet"};
}

} // namespace toolsluice::detect
