#include "core/clients/hooks/mcp_names.h"

namespace toolsluice::clients {

namespace {

QString withFiller(QString text, const QString& kept, QChar filler) {
    for (QChar& unit : text) {
        const bool isPlain = unit.unicode() < 128 && unit.isLetterOrNumber();
        unit = isPlain || kept.contains(unit) ? unit : filler;
    }
    return text;
}

QString withoutPunctuation(const QString& text) {
    return withFiller(text, {}, ' ').toLower();
}

} // namespace

bool mayNameMcpTool(const McpNaming& naming, const QString& name) {
    return !(naming.lead + naming.separator).isEmpty() && name.startsWith(naming.lead) &&
           name.contains(naming.separator);
}

QString toolPrefixOf(const McpNaming& naming, const QString& server) {
    return naming.separator.isEmpty()
               ? naming.lead
               : naming.lead + withFiller(server, naming.kept, naming.filler) + naming.separator;
}

QString prefixedToolName(const McpNaming& naming, const QString& server, const QString& tool) {
    const QString whole = toolPrefixOf(naming, server) +
                          (naming.separator.isEmpty() ? tool : withFiller(tool, naming.kept, naming.filler));
    return naming.longest > 0 ? whole.left(naming.longest) : whole;
}

bool mayBeToolOf(const McpNaming& naming, const QString& server, const QString& name) {
    if (naming.separator.isEmpty()) {
        return true;
    }
    // No client cuts a name off before this.
    constexpr qsizetype keptLength = 48;
    const QString lead = withoutPunctuation(naming.lead);
    const QString written = withoutPunctuation(server);
    const QString called = withoutPunctuation(name);
    const QStringList spellings{lead + written, lead + written.trimmed(), written};
    return std::ranges::any_of(spellings, [&](const QString& spelling) {
        return spelling.startsWith(lead) &&
               called.startsWith((spelling + withoutPunctuation(naming.separator)).left(keptLength));
    });
}

} // namespace toolsluice::clients
