#include "core/policy/guardrails/sandbox_entries.h"

#include "core/base/text.h"

#include <QRegularExpression>

namespace toolsluice::policy {

Result<QString> parseSandboxFolder(const QString& text) {
    const QString entry = text.trimmed();
    const QString quoted = '"' + shortened(entry, 80) + '"';
    if (entry.startsWith('!') || entry.startsWith('@')) {
        return failure(quoted + " is no folder. To hide something, deny it in the Files guardrail.");
    }
    if (const Result<> valid = checkEntry(GuardrailKind::Files, Answer::Allow, entry); !valid) {
        return failure(valid.error());
    }
    const PathEntry path = PathEntry::parse(entry, {}).value();
    if (path.anchor().isEmpty()) {
        return failure(quoted + R"( does not say where it is. Start it with "/", "~" or "${project}".)");
    }
    if (!path.steps().isEmpty()) {
        return failure(QString(R"(%1 has a wildcard. Name a whole folder, such as "%2".)")
                           .arg(quoted, shortened(path.anchor(), 80)));
    }
    return path.anchor();
}

Result<Endpoint> parseSandboxHost(const QString& text) {
    static const QRegularExpression withPort(R"(\A(?|\[([^\]]+)\]|([^:/]+)):([0-9]+)\z)");
    const QString entry = text.trimmed();
    if (entry == u"*" || entry.compare(u"all", Qt::CaseInsensitive) == 0) {
        return failure(R"(For every host, write "hosts": "all" in place of the list.)");
    }
    if (entry.compare(u"none", Qt::CaseInsensitive) == 0) {
        return failure(R"(For no host, leave "hosts" out.)");
    }
    const QRegularExpressionMatch match = withPort.match(entry);
    const Endpoint endpoint =
        match.hasMatch() ? Endpoint{match.captured(1), match.captured(2).toUShort()} : Endpoint{entry};
    if (match.hasMatch() && endpoint.port == 0) {
        return failure(QString(R"("%1" has a port outside 1 to 65535.)").arg(shortened(entry, 80)));
    }
    const Result<> valid = checkEntry(GuardrailKind::Hosts, Answer::Allow, endpoint.host);
    return valid ? Result<Endpoint>(endpoint) : failure(valid.error());
}

SandboxHosts::SandboxHosts(const QStringList& entries) {
    for (const QString& text : entries) {
        if (const Result<Endpoint> entry = parseSandboxHost(text)) {
            m_entries.emplace_back(EntryList(GuardrailKind::Hosts, Answer::Allow, {entry->host}),
                                   entry->port);
        }
    }
}

bool SandboxHosts::lists(const Endpoint& endpoint) const {
    const effects::Environment nowhere;
    Anchors anchors(nowhere);
    const effects::Effect effect{.kind = effects::EffectKind::Host, .text = endpoint.host};
    return std::ranges::any_of(m_entries, [&](const auto& entry) {
        const auto& [hosts, port] = entry;
        return (port == 0 || endpoint.port == 0 || port == endpoint.port) &&
               hosts.find({effect, nullptr, anchors}).match == effects::Match::Yes;
    });
}

} // namespace toolsluice::policy
