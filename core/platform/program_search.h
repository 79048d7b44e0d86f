#pragma once

#include "core/platform/child_process.h"

namespace toolsluice::platform {

struct FoundProgram {
    /// Absolute.
    QString path;
    /// The PATH to run it with: the given one, then the usual install folders that it lacks,
    /// since `npx` in turn looks for `node`.
    QString searchPath;
    /// The words that start it, if the system cannot: a shell for a script that names no interpreter, or
    /// Node and the script that one of npm's `.cmd` files would hand to it.
    QStringList starter;

    /// The launch whose program the system can start as it is.
    Launch launch(const QStringList& arguments, QProcessEnvironment environment, const QString& folder) const;
};

/// Looks on `environment`'s PATH, then where package and version managers install programs, which a desktop
/// session's PATH often lacks. A `program` with a slash is relative to `folder`, or to ours if that is empty,
/// and may start with ~. On Windows the endings in PATHEXT are tried. The error names the program and where
/// it was looked for.
Result<FoundProgram> findProgram(const QString& program, const QProcessEnvironment& environment,
                                 const QString& folder = {});

} // namespace toolsluice::platform
