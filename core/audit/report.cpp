#include "core/audit/report.h"

#include "core/audit/wording.h"

#include <QDateTime>
#include <QRegularExpression>

#include <set>

namespace toolsluice::audit {

namespace {

/// Names come from servers and configs, and must not become links, images, HTML or table cells.
QString markdownText(const QString& text) {
    static const QRegularExpression markup(R"(([\\`*_\[\]<>|~&#$!@]|:(?=//)|(?<=www)\.))");
    return visibleText(text).replace(markup, R"(\\1)");
}

QString tableRow(const QStringList& cells) {
    QStringList escaped;
    std::ranges::transform(cells, std::back_inserter(escaped), markdownText);
    return "| " + escaped.join(" | ") + " |\n";
}

QString tableHead(const QStringList& titles) {
    return tableRow(titles) + tableRow(QStringList(titles.size(), "---"));
}

QString findingsTable(const Report& report) {
    QString table = tableHead({"Severity", "Finding", "Fix"});
    for (const Finding& finding : report.findings) {
        table += tableRow({risk::nameOf(finding.severity), finding.text, finding.fix.label});
    }
    return report.findings.empty() ? "Nothing was found.\n" : table;
}

QString reachTable(const Report& report) {
    QStringList titles{"Server", "Used by"};
    std::ranges::transform(aspects, std::back_inserter(titles), [](Aspect each) { return titleOf(each); });
    QString table = tableHead(titles << "Sandbox"
                                     << "Tokens");
    for (const ServerSummary& server : report.servers) {
        const QString users = describeUsers(server);
        QStringList cells{server.title(), users.isEmpty() ? "–" : users};
        for (const Aspect aspect : aspects) {
            cells << (server.reach[aspect] ? labelOf(*server.reach[aspect]) : "–");
        }
        cells << (server.sandbox ? labelOf(*server.sandbox) : "–");
        table += tableRow(cells << (server.toolCount ? describeTokens(server.tokens) : "–"));
    }
    return report.servers.empty() ? "There is no server.\n" : table;
}

QString legend(const Report& report) {
    std::set<Extent> used;
    for (const ServerSummary& server : report.servers) {
        for (const Aspect aspect : aspects) {
            if (const std::optional<Extent> extent = server.reach[aspect]) {
                used.insert(*extent);
            }
        }
    }
    QString list = "- **–**: No tool acts on this.\n";
    for (const Extent extent : used) {
        list += QString("- **%1**: %2\n").arg(labelOf(extent), meaningOf(extent));
    }
    return list;
}

} // namespace

QString summaryOf(const Report& report) {
    QStringList clients;
    qint64 servers = 0;
    qint64 tools = 0;
    for (const ServerSummary& server : report.servers) {
        clients << server.clients;
        servers += server.isBuiltIn() ? 0 : 1;
        tools += server.toolCount.value_or(0);
    }
    clients.removeDuplicates();
    QStringList counts{countOf(clients.size(), "client"), countOf(servers, "server")};
    if (tools > 0) {
        counts << countOf(tools, "tool");
    }
    return counts.join(" · ");
}

QString describeUsers(const ServerSummary& server) {
    return server.isBuiltIn() ? "Its built-in tools" : server.clients.join(", ");
}

QString describeTokens(qint64 tokens) {
    const double thousands = static_cast<double>(tokens) / 1000;
    return tokens < 100 ? QString::number(tokens)
                        : QString::number(thousands, 'f', thousands < 9.95 ? 1 : 0) + 'k';
}

QString toMarkdown(const Report& report, Instant now) {
    return QString("# Toolsluice audit\n\n%1 · %2\n\n## To fix\n\n"
                   "High means that a call can do lasting harm unasked.\n\n%3\n## What agents can "
                   "reach\n\n%4\n%5")
        .arg(localTime(now).toString("yyyy-MM-dd HH:mm"), summaryOf(report), findingsTable(report),
             reachTable(report), legend(report));
}

} // namespace toolsluice::audit
