#include "gui/servers/header_text.h"

#include "core/mcp/remote/url_source.h"
#include "gui/servers/environment_text.h"

#include <QCoreApplication>
#include <QRegularExpression>

namespace toolsluice::gui {

namespace {

Result<> addHeaderLine(mcp::UrlSource& source, QString line) {
    static const QRegularExpression option(R"(\A(?:-H|--header)\s+|\s+\\\z)");
    static const QRegularExpression jsonMember(R"re(\A"([^"]*)"\s*:\s*"(.*)",?\z)re");
    static const QRegularExpression variable(
        R"(\A([A-Za-z-]+ )?\$(?|([A-Z_][A-Z0-9_]*)|\{([A-Za-z_]\w*)\})\z)");
    line = withoutQuotes(line.remove(option).replace(jsonMember, R"(\1:\2)"));
    if (!line.contains(':')) {
        return failure(QCoreApplication::translate("Headers", "Write it as Name: value."));
    }
    const QString name = line.section(':', 0, 0).trimmed();
    const QString value = line.section(':', 1).trimmed();
    const QRegularExpressionMatch match = variable.match(value);
    return match.hasMatch()
               ? mcp::setHeaderFromEnvironment(source, name, match.captured(1) + match.captured(2))
               : mcp::setHeader(source, name, value);
}

} // namespace

Result<mcp::UrlSource> withHeaderText(mcp::UrlSource source, const QString& text) {
    const QStringList lines = text.split('\n');
    for (qsizetype index = 0; index < lines.size(); ++index) {
        const QString line = lines[index].trimmed();
        if (line.isEmpty()) {
            continue;
        }
        if (const Result<> added = addHeaderLine(source, line); !added) {
            return failure(QCoreApplication::translate("Headers", "Line %1 of the headers: %2")
                               .arg(QString::number(index + 1), added.error().message));
        }
    }
    return source;
}

QString writeHeaderText(const mcp::UrlSource& source) {
    QStringList lines;
    for (const auto& [name, value] : source.headers.asKeyValueRange()) {
        lines << name + ": " + value;
    }
    for (const auto& [name, schemeAndVariable] : source.headersFromEnvironment.asKeyValueRange()) {
        const QString variable = schemeAndVariable.section(' ', -1);
        lines << name + ": " + schemeAndVariable.chopped(variable.size()) + "${" + variable + '}';
    }
    return lines.join('\n');
}

} // namespace toolsluice::gui
