#pragma once

#include "core/sandbox/network/host_filter.h"

#include <QUdpSocket>

namespace toolsluice::sandbox {

struct NameQuestion {
    /// In lower case.
    QString name;
    bool wantsIpv4 = false;
    /// The header and the question.
    QByteArray bytes;
};

/// Nothing unless it is a DNS query with one question, about a plain name.
std::optional<NameQuestion> parseNameQuestion(const QByteArray& datagram);

/// Answers a sandbox's DNS queries, and sends none on. Each listed name gets a loopback address of its own,
/// so a connection tells its host also from a program that knows nothing of proxies.
class NameServer : public QObject {
    Q_OBJECT

public:
    /// It takes over `socket`. `filter` must outlive it.
    NameServer(qintptr socket, const HostFilter& filter);

    /// Empty unless it gave that address out.
    QString nameAt(const QHostAddress& address) const;

signals:
    void refused(const toolsluice::sandbox::Refusal& refusal);

private:
    void answerOne();
    std::optional<quint32> addressOf(const QString& name);

    const HostFilter& m_filter;
    QUdpSocket m_socket;
    QStringList m_names;
};

} // namespace toolsluice::sandbox
