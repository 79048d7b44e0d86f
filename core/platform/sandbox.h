#pragma once

#include "core/platform/child_process.h"

#include <optional>
#include <vector>

class QSocketNotifier;

namespace toolsluice::platform {

class Descriptor;

/// One part of what a sandbox shows of the file system.
struct Mount {
    enum class Kind {
        /// These show `source`, or else the real file or folder at `path`.
        ReadOnly,
        Writable,
        /// An empty folder that can be written, and lasts as long as the sandbox.
        Temporary,
        /// An empty folder that cannot.
        Empty,
        /// It can be neither read nor listed.
        Hidden,
        /// A link to `source`.
        Link,
        /// The real link at `path`, which cannot be replaced.
        PinnedLink,
        Processes,
        Devices,
    };

    Kind kind = Kind::ReadOnly;
    QString path;
    QString source;
    bool isFolder = true;
    /// It takes away from what the mount around it gives.
    bool isCover = false;

    bool showsRealFiles() const {
        return (kind == Kind::ReadOnly || kind == Kind::Writable) && source.isEmpty();
    }
    /// It shows a folder that we keep for the server.
    bool isOwnFolder() const { return kind == Kind::Writable && !source.isEmpty(); }
};

/// A network with nothing in it but sockets that the gateway serves.
struct OwnNetwork {
    QList<quint16> ports;
    /// IPv4 addresses at which those ports answer, besides loopback.
    QStringList addresses;
};

struct SandboxLayout {
    /// Each comes after the one around it.
    std::vector<Mount> mounts;
    /// Without one, the network is the host's.
    std::optional<OwnNetwork> network;
};

/// What every sandbox has in place of the host's processes, devices and temporary files.
std::vector<Mount> privateMounts();
/// The folder in a sandbox below which we mount our own.
QString sandboxOwnFolder();
/// The system's programs, and the settings that they need and that hold no secret. They may have wildcards.
QStringList systemPaths(bool sharesNetwork);
/// Where the user's session bus, display and key agents listen.
QStringList sessionPaths();
/// Those of our variables that say nothing of the user but a name, a language and a time zone.
QProcessEnvironment basicVariables();

/// Why this system can have no sandbox at all.
std::optional<QString> whyNoSandbox();
/// Fails, and says what to install, unless the programs that make a sandbox are there.
Result<> checkSandboxPrograms();

/// Confines one child: start what prepare() returns as a ChildProcess. Signals come from the event loop only.
class Confiner : public QObject {
    Q_OBJECT

public:
    Confiner();
    ~Confiner() override;

    /// Call it once. `server.program` is absolute, and its environment is all that it gets.
    Result<Launch> prepare(const SandboxLayout& layout, const Launch& server);
    /// Once the child has ended: why the server in it never started. `errorOutput` is the child's.
    std::optional<QString> whyNotStarted(const QString& errorOutput);
    /// Mounts those of the covers that the running sandbox lacks. The system drops one whose file is
    /// replaced.
    Result<> renewCovers(const std::vector<Mount>& mounts) const;
    /// Answers ready(): the server starts, or else ends for that cause.
    void proceed(const Result<>& verdict);

signals:
    /// The slot owns the socket.
    void listenerOpened(qintptr socket);
    void nameSocketOpened(qintptr socket);
    /// Something inside tried to connect to an IPv4 address and a port of its own network that nothing
    /// serves.
    void connectionFailed(quint32 address, quint16 port);
    /// The sandbox stands. The server waits for proceed().
    void ready();

private:
    void readMessages();
    void readReset(const QByteArray& packet);

    std::unique_ptr<Descriptor> m_channel;
    /// What the child inherits.
    std::vector<std::unique_ptr<Descriptor>> m_inherited;
    std::unique_ptr<Descriptor> m_mountNamespace;
    std::unique_ptr<QSocketNotifier> m_notifier;
    std::unique_ptr<StreamReader> m_resets;
    std::optional<QString> m_failure;
    bool m_hasStarted = false;
};

} // namespace toolsluice::platform
