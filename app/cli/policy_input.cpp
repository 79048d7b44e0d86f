#include "app/cli/policy_input.h"

#include "app/cli/output.h"
#include "core/base/files.h"
#include "core/base/text.h"
#include "core/store/policies/layer_files.h"

#include <QFile>

#include <cstdio>

namespace toolsluice::cli {

Result<QByteArray> readInput(const QString& path, qint64 maxBytes) {
    if (path != "-") {
        return readFile(path, maxBytes);
    }
    QFile input;
    if (!input.open(stdin, QIODevice::ReadOnly)) {
        return failure(QString("Cannot read standard input: %1.").arg(input.errorString()));
    }
    constexpr qint64 blockSize = 1 << 16;
    QByteArray content;
    for (QByteArray block = input.read(blockSize); !block.isEmpty(); block = input.read(blockSize)) {
        content += block;
        if (content.size() > maxBytes) {
            return failure(QString("Standard input is larger than %1 MB.").arg(maxBytes >> 20));
        }
    }
    return content;
}

void printDiagnostics(const QString& path, const QString& kind,
                      const std::vector<policy::Diagnostic>& diagnostics) {
    for (const policy::Diagnostic& diagnostic : diagnostics) {
        const QString line = QString("%1:%2: %3: %4").arg(path, diagnostic.place(), kind, diagnostic.text());
        std::fprintf(stderr, "%s\n", qUtf8Printable(visibleText(line)));
    }
}

Result<ExitCode> withPolicy(const QString& path,
                            const std::function<Result<ExitCode>(const policy::ReadPolicy&)>& use) {
    return withPolicy(path, readInput(path, policy::maxPolicyBytes), use);
}

Result<ExitCode> withPolicy(const QString& path, const Result<QByteArray>& bytes,
                            const std::function<Result<ExitCode>(const policy::ReadPolicy&)>& use) {
    if (!bytes) {
        return failure(bytes.error());
    }
    const policy::ReadResult read = policy::readPolicy(*bytes);
    if (!read) {
        printDiagnostics(path, "error", read.error().all);
        return ExitCode::Finding;
    }
    return use(*read);
}

Result<ExitCode> withSharedLayers(const QString& path, const policy::Policy& policy,
                                  const std::function<Result<ExitCode>(const policy::Layers&)>& use) {
    const auto read = [](const QString& file) {
        return readFile(file, policy::maxPolicyBytes)
            .and_then([&](const QByteArray& bytes) -> Result<policy::CompiledPolicy> {
                const policy::ReadResult extended = policy::readPolicy(bytes);
                if (!extended) {
                    printDiagnostics(file, "error", extended.error().all);
                    return failure(file + " has the errors above.");
                }
                return policy::CompiledPolicy(extended->policy);
            });
    };
    const auto shared = store::sharedLayersOf(store::absolutePath(path), policy, read);
    if (!shared) {
        printDiagnostic(shared.error().message);
        return ExitCode::Finding;
    }
    return use(policy::Layers(policy::CompiledPolicy(policy), *shared));
}

} // namespace toolsluice::cli
