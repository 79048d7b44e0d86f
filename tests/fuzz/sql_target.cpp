#include "core/detect/sql/statements.h"
#include "tests/fuzz/targets.h"

#include <algorithm>

namespace toolsluice::fuzz {

void fuzzSql(const QByteArray& input) {
    const QString text = QString::fromUtf8(input);
    for (const detect::SqlStatement& statement : detect::readSql(text).statements) {
        expect(!statement.kinds.empty(), "a statement has a kind");
        expect(!statement.text.isEmpty() && text.contains(statement.text),
               "a statement is a part of the text");
    }

    const detect::SqlReading prefixed = detect::readSql(QString("DROP TABLE t;" + text));
    expect(std::ranges::any_of(
               prefixed.statements,
               [](const auto& statement) { return statement.kinds.contains(detect::SqlKind::Drop); }),
           "nothing hides the statement before it");

    QString quoted = text;
    quoted.remove('\\').remove(QChar::Null).replace('\'', "''");
    const detect::SqlReading string = detect::readSql(QString("SELECT '" + quoted + '\''));
    expect(string.unclear.isEmpty() && string.statements.size() == 1 &&
               string.statements.front().kinds == std::set{detect::SqlKind::Select},
           "a string stays a string");
}

} // namespace toolsluice::fuzz
