#pragma once

#include "core/engine/confinement.h"
#include "core/sandbox/suggestions.h"

#include <QCoreApplication>

namespace toolsluice::gui {

/// A draft's sandbox, with all that is needed to work it out on another thread.
struct SandboxQuestion {
    store::Config config;
    /// An empty server stands for all.
    engine::Start start;
    /// With the draft as the server's own.
    policy::Layers layers;
    /// Nothing unless the server is a command.
    std::optional<mcp::CommandSource> source;
    /// With none, they are suggested.
    std::optional<policy::SandboxRules> rules;
    sandbox::ToolNeeds needs;

    sandbox::Confinement confinement(const store::Home& home, const policy::SandboxRules& lists) const;
};

/// `source` as a client in `project` would start it. Nothing while it holds a variable of the client's.
std::optional<mcp::CommandSource> startableSource(const mcp::CommandSource& source, const QString& project);

/// What a sandbox would be on this machine. Its texts quote paths as they are.
struct SandboxOutlook {
    Q_DECLARE_TR_FUNCTIONS(SandboxOutlook)

public:
    policy::SandboxRules rules;
    /// Why the server could not start in it.
    std::optional<QString> obstacle;
    /// What it would see besides the system and the lists.
    QStringList runtime;
    /// A paragraph each: what it cannot enforce, and what may keep a server from working in it.
    QStringList gaps;
    QStringList warnings;
    /// Entries of `files.deny` for the secret or denied files that it could read.
    QStringList exposed;
    bool hasPackages = false;

    /// It reads the disk, so it is not for the GUI thread.
    static SandboxOutlook of(const store::Home& home, const SandboxQuestion& question);
};

} // namespace toolsluice::gui
