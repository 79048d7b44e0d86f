#include "core/audit/sandbox_state.h"

#include "core/platform/sandbox.h"
#include "core/sandbox/command.h"
#include "core/sandbox/confinement.h"

namespace toolsluice::audit {

std::optional<SandboxState> sandboxStateOf(const mcp::ServerSource& source, const policy::Layers& layers) {
    const auto* command = std::get_if<mcp::CommandSource>(&source);
    if (command == nullptr || command->program.isEmpty()) {
        return std::nullopt;
    }
    if (sandbox::hasSandbox(layers)) {
        return sandboxObstacleOf(*command) ? SandboxState::CannotStart : SandboxState::On;
    }
    if (platform::whyNoSandbox()) {
        return std::nullopt;
    }
    return sandbox::obstacleTo(mcp::launchOf(*command)) ? SandboxState::NotPossible : SandboxState::Off;
}

std::optional<QString> sandboxObstacleOf(const mcp::CommandSource& source) {
    const std::optional<QString> ofCommand = sandbox::obstacleTo(mcp::launchOf(source));
    const Result<> programs = platform::checkSandboxPrograms();
    return ofCommand || programs ? ofCommand : programs.error().message;
}

Grade gradeOf(SandboxState state) {
    return state == SandboxState::On ? Grade::Good : state > SandboxState::Off ? Grade::Open : Grade::Caution;
}

QString labelOf(SandboxState state) {
    constexpr std::array labels{"On", "Not confinable", "Off", "Bypassed", "Cannot start"};
    return labels.at(static_cast<std::size_t>(state));
}

QString meaningOf(SandboxState state) {
    constexpr std::array meanings{
        "The server itself sees only the listed folders, and reaches only the hosts that it may.",
        "A container engine starts it, outside any sandbox of ours.",
        "The server itself runs with all of your rights, for at least one client.",
        "A client that is not protected starts the server without its sandbox.",
        "Its policy asks for a sandbox that cannot be had, so it does not start."};
    return meanings.at(static_cast<std::size_t>(state));
}

} // namespace toolsluice::audit
