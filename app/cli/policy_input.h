#pragma once

#include "app/cli/command.h"
#include "core/policy/eval/layers.h"
#include "core/policy/format/reader.h"

namespace toolsluice::cli {

/// The bytes of a file, or of stdin for "-".
Result<QByteArray> readInput(const QString& path, qint64 maxBytes);

/// Writes "FILE:LINE:COLUMN: KIND: POINTER: MESSAGE" lines to stderr, a form that editors can follow.
void printDiagnostics(const QString& path, const QString& kind,
                      const std::vector<policy::Diagnostic>& diagnostics);

/// Runs `use` on the policy at `path`. An invalid one has its errors printed, and is a finding.
Result<ExitCode> withPolicy(const QString& path,
                            const std::function<Result<ExitCode>(const policy::ReadPolicy&)>& use);
/// The same, for a caller that has read `path` itself.
Result<ExitCode> withPolicy(const QString& path, const Result<QByteArray>& bytes,
                            const std::function<Result<ExitCode>(const policy::ReadPolicy&)>& use);

/// Runs `use` on `policy`, read from `path`, with the files that it extends. One that cannot be read is a
/// finding. For stdin, they are relative to the working folder.
Result<ExitCode> withSharedLayers(const QString& path, const policy::Policy& policy,
                                  const std::function<Result<ExitCode>(const policy::Layers&)>& use);

} // namespace toolsluice::cli
