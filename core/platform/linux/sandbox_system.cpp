// What a sandbox takes from this system, and what it keeps out.

#include "core/platform/sandbox.h"

#include <QRegularExpression>
#include <QUrl>

#include <unistd.h>

namespace toolsluice::platform {

std::optional<QString> whyNoSandbox() {
    return std::nullopt;
}

std::vector<Mount> privateMounts() {
    return {{Mount::Kind::Devices, "/dev"},
            {Mount::Kind::Processes, "/proc"},
            {Mount::Kind::Empty, "/run"},
            {Mount::Kind::Temporary, "/tmp"}};
}

QString sandboxOwnFolder() {
    return QStringLiteral("/run/toolsluice");
}

QStringList systemPaths(bool sharesNetwork) {
    QStringList paths{"/usr",
                      "/bin",
                      "/sbin",
                      "/lib",
                      "/lib64",
                      "/nix/store",
                      "/gnu/store",
                      "/home/linuxbrew/.linuxbrew",
                      "/sys/devices/system/cpu"};
    // Not all of /etc, which holds passwords and keys that root, or the user's groups, may read.
    QStringList settings{"alternatives", "ld.so.cache",     "passwd",          "group",
                         "localtime",    "timezone",        "os-release",      "ssl/certs",
                         "ssl/cert.pem", "ssl/openssl.cnf", "pki/tls/certs",   "pki/tls/cert.pem",
                         "pki/ca-trust", "ca-certificates", "crypto-policies", "fonts",
                         "mime.types",   "services",        "protocols",       "java-*",
                         "chromium.d"};
    // Without these, a program asks loopback for every name.
    if (sharesNetwork) {
        settings << "resolv.conf"
                 << "hosts"
                 << "nsswitch.conf"
                 << "host.conf"
                 << "gai.conf";
    }
    for (const QString& setting : settings) {
        paths << "/etc/" + setting;
    }
    return paths;
}

QStringList sessionPaths() {
    static const QRegularExpression busPath("unix:(?:[^;]*,)?path=([^,;]+)");
    QStringList paths{"/run/user/" + QString::number(::geteuid()), "/run/dbus", "/tmp/.X11-unix",
                      qEnvironmentVariable("XDG_RUNTIME_DIR"), qEnvironmentVariable("SSH_AUTH_SOCK")};
    for (const auto& match : busPath.globalMatch(qEnvironmentVariable("DBUS_SESSION_BUS_ADDRESS"))) {
        paths << QUrl::fromPercentEncoding(match.captured(1).toUtf8());
    }
    paths.removeIf([](const QString& path) { return !path.startsWith('/'); });
    return paths;
}

QProcessEnvironment basicVariables() {
    static const QRegularExpression basic(
        R"(\A(?:PATH|USER|LOGNAME|SHELL|TERM|TZ|LANG|LANGUAGE|NO_COLOR|(?:PYENV|NODENV)_(?:ROOT|VERSION)|NVM_DIR|)"
        R"(LC_(?:ALL|COLLATE|CTYPE|MESSAGES|MONETARY|NUMERIC|TIME))\z)");
    const QProcessEnvironment all = QProcessEnvironment::systemEnvironment();
    QProcessEnvironment kept;
    for (const QString& name : all.keys().filter(basic)) {
        kept.insert(name, all.value(name));
    }
    return kept;
}

} // namespace toolsluice::platform
