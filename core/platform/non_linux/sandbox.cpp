// The sandbox is made of Linux's namespaces. Here a server whose policy asks for one does not start.

#include "core/platform/sandbox.h"

#include "core/platform/system_parts.h"

#include <QSocketNotifier>

namespace toolsluice::platform {

std::optional<QString> whyNoSandbox() {
    return "The sandbox exists only on Linux, and a server whose policy asks for it never starts without it. "
           "To "
           "use the server here, turn the sandbox off for it. Its guardrails and rules still hold.";
}

Result<> checkSandboxPrograms() {
    return failure(*whyNoSandbox());
}

std::vector<Mount> privateMounts() {
    return {};
}

QString sandboxOwnFolder() {
    return {};
}

QStringList systemPaths(bool /*sharesNetwork*/) {
    return {};
}

QStringList sessionPaths() {
    return {};
}

QProcessEnvironment basicVariables() {
    return {};
}

Confiner::Confiner() = default;
Confiner::~Confiner() = default;

Result<Launch> Confiner::prepare(const SandboxLayout& /*layout*/, const Launch& /*server*/) {
    return failure(*whyNoSandbox());
}

std::optional<QString> Confiner::whyNotStarted(const QString& /*errorOutput*/) {
    return whyNoSandbox();
}

Result<> Confiner::renewCovers(const std::vector<Mount>& /*mounts*/) const {
    return checkSandboxPrograms();
}

void Confiner::proceed(const Result<>& /*verdict*/) {}

} // namespace toolsluice::platform
