#pragma once

#include "core/policy/format/reader.h"

// Finds rules that are valid, but do not do what they seem to.
namespace toolsluice::policy {

enum class WarningKind {
    /// A tool or an argument that the server lacks.
    UnknownName,
    /// A denial that is passed by leaving an optional argument out.
    SkippedByOmission,
    UnanchoredPattern,
    CommandDenyList,
    NeverMatches,
    RulesOnHiddenTool,
    /// `default: allow` lets a Critical tool through.
    CriticalByDefault,
};

struct Warning {
    WarningKind kind;
    /// Into the normalised document.
    QString pointer;
    /// Whole sentences. They quote names and values as they are: show them through visibleText().
    QString message;
    /// The tool that it is about, if it is about one.
    std::optional<QString> tool;

    bool operator==(const Warning&) const = default;
};

struct KnownTool {
    QString name;
    SharedJson inputSchema;
    bool isCritical = false;
};

/// With no `tools`, only what the policy alone shows. Safe on any thread.
std::vector<Warning> findWarnings(const Policy& policy, const std::vector<KnownTool>& tools = {});

/// The warnings of `policy`, at their places in the `text` that it was read from and in that order.
std::vector<Diagnostic> locateWarnings(const std::vector<Warning>& warnings, const Policy& policy,
                                       const QString& text);

} // namespace toolsluice::policy
