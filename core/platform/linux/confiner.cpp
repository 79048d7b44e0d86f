#include "core/base/text.h"
#include "core/platform/linux/bubblewrap.h"
#include "core/platform/linux/sandbox_protocol.h"
#include "core/platform/paths.h"
#include "core/platform/posix/descriptor.h"
#include "core/platform/posix/qt_versions.h"
#include "core/platform/posix/stream_reader.h"

#include <QFile>
#include <QSocketNotifier>
#include <QtEndian>

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/socket.h>

#include <array>
#include <cstring>

namespace toolsluice::platform {

namespace {

struct ReceivedMessage {
    SandboxMessage kind = SandboxMessage::Failed;
    QString text;
    Descriptor descriptor;
};

/// Nothing while none is waiting; `hasEnded` then tells whether more may come.
std::optional<ReceivedMessage> receiveMessage(int channel, bool& hasEnded) {
    std::array<char, 8192> bytes{};
    iovec part{bytes.data(), bytes.size()};
    alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(int))> control{};
    msghdr message{
        .msg_iov = &part, .msg_iovlen = 1, .msg_control = control.data(), .msg_controllen = control.size()};
    const ssize_t length = ::recvmsg(channel, &message, MSG_DONTWAIT | MSG_CMSG_CLOEXEC);
    if (length <= 0) {
        hasEnded = length == 0 || (errno != EAGAIN && errno != EINTR);
        return std::nullopt;
    }
    int descriptor = -1;
    if (const cmsghdr* header = CMSG_FIRSTHDR(&message)) {
        std::memcpy(&descriptor, CMSG_DATA(header), sizeof descriptor);
    }
    return ReceivedMessage{static_cast<SandboxMessage>(bytes[0]), toQString({bytes.data() + 1, length - 1}),
                           Descriptor(descriptor)};
}

/// The options hold the server's credentials, which a command line would show to every user.
Result<Descriptor> fileOfOptions(const QStringList& options) {
    if (options.join(QString()).contains(QChar::Null)) {
        return failure("A variable or a folder of this server holds a null character.");
    }
    Descriptor memory(::memfd_create("options", MFD_CLOEXEC));
    QFile file;
    if (!file.open(memory.number(), QIODevice::ReadWrite) ||
        file.write(QFile::encodeName(options.join(QChar::Null)) + '\0') < 0 || !file.seek(0)) {
        return failure(QString("Cannot hand bubblewrap its options (%1).").arg(file.errorString()));
    }
    return memory;
}

QString namespacesRefused(const QString& cause) {
    return QString("The sandbox needs user namespaces, which this system refuses (%1). %2")
        .arg(cause, adviceOnNamespaces());
}

CoverKind coverKindOf(const Mount& mount) {
    return mount.kind == Mount::Kind::Hidden     ? CoverKind::Hidden
           : mount.kind == Mount::Kind::ReadOnly ? CoverKind::ReadOnly
                                                 : CoverKind::Pinned;
}

} // namespace

Confiner::Confiner() = default;
Confiner::~Confiner() = default;

Result<Launch> Confiner::prepare(const SandboxLayout& layout, const Launch& server) {
    Result<Descriptor> options = checkSandboxPrograms()
                                     .and_then([&] { return bubblewrapOptions(layout, server); })
                                     .and_then(fileOfOptions);
    if (!options) {
        return failure(options.error());
    }
    std::array<int, 2> ends{};
    if (::socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()) < 0) {
        return failure(QString("Cannot make a socket (%1).").arg(qt_error_string(errno)));
    }
    const QList<int> inherited{ends[1], options->release()};
    for (const int number : inherited) {
        m_inherited.push_back(std::make_unique<Descriptor>(number));
    }
    m_channel = std::make_unique<Descriptor>(ends[0]);
    m_notifier = std::make_unique<QSocketNotifier>(ends[0], QSocketNotifier::Read);
    connect(m_notifier.get(), &QSocketNotifier::activated, this, &Confiner::readMessages);

    const QString channel = QString::number(ends[1]);
    QStringList arguments{"outside", channel, layout.network ? "own" : "shared"};
    if (layout.network) {
        for (const quint16 port : layout.network->ports) {
            arguments << QString::number(port);
        }
        arguments << layout.network->addresses;
    }
    arguments << "--" << findBubblewrap().value_or(QString()) << "--args" << QString::number(inherited[1])
              << "--" << helperInSandbox() << "inside" << channel << server.program << server.arguments;
    // No variable of the server's may steer the programs that run before it is confined.
    return Launch{.program = pathOf(OwnProgram::Sandbox), .arguments = arguments, .inherited = inherited};
}

void Confiner::readMessages() {
    bool hasEnded = false;
    while (std::optional<ReceivedMessage> message = receiveMessage(m_channel->number(), hasEnded)) {
        m_inherited.clear();
        switch (message->kind) {
        case SandboxMessage::Listener:
            emit listenerOpened(message->descriptor.release());
            break;
        case SandboxMessage::NameSocket:
            emit nameSocketOpened(message->descriptor.release());
            break;
        case SandboxMessage::ResetSocket:
            m_resets = std::make_unique<StreamReader>(std::move(message->descriptor));
            connect(m_resets.get(), &StreamReader::received, this, &Confiner::readReset);
            break;
        case SandboxMessage::Ready:
            m_mountNamespace = std::make_unique<Descriptor>(std::move(message->descriptor));
            emit ready();
            break;
        case SandboxMessage::NoNamespace:
            m_failure = namespacesRefused(message->text);
            break;
        case SandboxMessage::Failed:
            m_failure = message->text + '.';
            break;
        }
    }
    m_notifier->setEnabled(!hasEnded);
}

void Confiner::readReset(const QByteArray& packet) {
    constexpr qsizetype sourceAddressAt = 12;
    const qsizetype headerSize = qsizetype(packet.front() & 0xF) * 4;
    if (headerSize > sourceAddressAt && packet.size() >= headerSize + 2) {
        emit connectionFailed(qFromBigEndian<quint32>(packet.constData() + sourceAddressAt),
                              qFromBigEndian<quint16>(packet.constData() + headerSize));
    }
}

void Confiner::proceed(const Result<>& verdict) {
    if (verdict) {
        m_hasStarted = ::send(m_channel->number(), "!", 1, MSG_NOSIGNAL) == 1;
    } else {
        m_failure = verdict.error().message;
    }
    ::shutdown(m_channel->number(), SHUT_WR);
}

std::optional<QString> Confiner::whyNotStarted(const QString& errorOutput) {
    if (m_channel) {
        readMessages();
    }
    if (m_failure || m_hasStarted) {
        return m_failure;
    }
    const QString said = errorOutput.trimmed().section('\n', -1);
    if (said.contains(u"namespace") || said.contains(u"id map")) {
        return namespacesRefused(said);
    }
    return QString("bubblewrap could not set the sandbox up (%1).%2")
        .arg(said.isEmpty() ? "it gave no reason" : said,
             said.contains(u"Unknown option") ? " Install version 0.8 or later." : "");
}

Result<> Confiner::renewCovers(const std::vector<Mount>& mounts) const {
    constexpr int timeoutMs = 10'000;
    QStringList covers;
    for (const Mount& mount : mounts) {
        if (mount.isCover) {
            covers << static_cast<char>(coverKindOf(mount)) + mount.path;
        }
    }
    if (covers.isEmpty() || !m_mountNamespace) {
        return {};
    }
    QProcess helper;
    helper.setProcessEnvironment({});
    runBeforeExec(helper, [number = m_mountNamespace->number()] { ::fcntl(number, F_SETFD, 0); });
    helper.start(pathOf(OwnProgram::Sandbox),
                 QStringList{"cover", QString::number(m_mountNamespace->number())} + covers);
    if (!helper.waitForFinished(timeoutMs) || helper.exitStatus() != QProcess::NormalExit ||
        helper.exitCode() != 0) {
        const QString said = toQString(helper.readAllStandardError());
        return failure(QString("The sandbox can no longer keep a denied file out of reach (%1).")
                           .arg(said.isEmpty() ? helper.errorString() : said));
    }
    return {};
}

} // namespace toolsluice::platform
