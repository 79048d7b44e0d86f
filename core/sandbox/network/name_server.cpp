#include "core/sandbox/network/name_server.h"

#include <QDataStream>
#include <QNetworkDatagram>
#include <QRegularExpression>
#include <QSysInfo>
#include <QtEndian>

namespace toolsluice::sandbox {

namespace {

constexpr qsizetype dnsHeaderSize = 12;
constexpr quint16 dnsTypeA = 1;
/// 127.1.0.0
constexpr quint32 firstGivenAddress = 0x7F010000;
constexpr qsizetype maxGivenNames = 10'000;

QByteArray answerTo(const NameQuestion& question, std::optional<quint32> address) {
    constexpr quint16 found = 0x8580;
    constexpr quint16 noSuchName = 0x8583;
    constexpr quint16 nameOfQuestion = 0xC000 | dnsHeaderSize;
    constexpr quint16 classInternet = 1;
    constexpr quint32 secondsToLive = 60;
    const bool hasRecord = address && question.wantsIpv4;
    QByteArray answer = question.bytes;
    QDataStream stream(&answer, QIODevice::ReadWrite);
    stream.device()->seek(sizeof(quint16));
    stream << (address ? found : noSuchName) << quint16(1) << quint16(hasRecord ? 1 : 0) << quint32(0);
    if (hasRecord) {
        stream.device()->seek(answer.size());
        stream << nameOfQuestion << dnsTypeA << classInternet << secondsToLive << quint16(sizeof(quint32))
               << *address;
    }
    return answer;
}

} // namespace

std::optional<NameQuestion> parseNameQuestion(const QByteArray& datagram) {
    static const QRegularExpression plainLabel(R"(\A[a-z0-9_-]{1,63}\z)");
    constexpr qsizetype typeAndClassSize = 4;
    constexpr qsizetype maxNameSize = 255;
    const bool isQuery = datagram.size() > dnsHeaderSize && (datagram[2] & 0xF8) == 0;
    if (!isQuery || qFromBigEndian<quint16>(datagram.constData() + 4) != 1) {
        return std::nullopt;
    }
    QStringList labels;
    qsizetype at = dnsHeaderSize;
    for (; at < datagram.size() && datagram[at] != 0; at += labels.last().size() + 1) {
        labels << QString::fromLatin1(datagram.mid(at + 1, static_cast<quint8>(datagram[at]))).toLower();
        if (!labels.last().contains(plainLabel) || at > dnsHeaderSize + maxNameSize) {
            return std::nullopt;
        }
    }
    if (labels.isEmpty() || at + 1 + typeAndClassSize > datagram.size()) {
        return std::nullopt;
    }
    return NameQuestion{labels.join('.'), qFromBigEndian<quint16>(datagram.constData() + at + 1) == dnsTypeA,
                        datagram.first(at + 1 + typeAndClassSize)};
}

NameServer::NameServer(qintptr socket, const HostFilter& filter) : m_filter(filter) {
    m_socket.setSocketDescriptor(socket, QAbstractSocket::BoundState);
    connect(&m_socket, &QUdpSocket::readyRead, this, &NameServer::answerOne);
}

QString NameServer::nameAt(const QHostAddress& address) const {
    return m_names.value(static_cast<qint64>(address.toIPv4Address()) - firstGivenAddress - 1);
}

/// One for each signal, so that a flood starves nothing else.
void NameServer::answerOne() {
    constexpr qint64 maxQuerySize = 512;
    const QNetworkDatagram query = m_socket.receiveDatagram(maxQuerySize);
    if (const std::optional<NameQuestion> question = parseNameQuestion(query.data())) {
        m_socket.writeDatagram(query.makeReply(answerTo(*question, addressOf(question->name))));
    }
}

std::optional<quint32> NameServer::addressOf(const QString& name) {
    if (name == u"localhost" || name == QSysInfo::machineHostName().toLower()) {
        return QHostAddress(QHostAddress::LocalHost).toIPv4Address();
    }
    if (const std::optional<Refusal> refusal = m_filter.refusalOf({name})) {
        // These ask for the name of an address, which is no attempt to connect.
        if (!name.endsWith(u".arpa")) {
            emit refused(*refusal);
        }
        return std::nullopt;
    }
    if (!m_names.contains(name) && m_names.size() < maxGivenNames) {
        m_names << name;
    }
    const qsizetype index = m_names.indexOf(name);
    return index < 0 ? std::nullopt : std::optional<quint32>(firstGivenAddress + 1 + index);
}

} // namespace toolsluice::sandbox
