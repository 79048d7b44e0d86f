#include "tests/fuzz/targets.h"

#include <QMap>

#include <cstdint>

namespace toolsluice::fuzz {

namespace {

using Target = void (*)(const QByteArray&);

Target chosenTarget() {
    const QMap<QByteArray, Target> targets{{"policy", fuzzPolicy},
                                           {"message", fuzzMessage},
                                           {"http", fuzzHttp},
                                           {"sse", fuzzSse},
                                           {"sandbox-network", fuzzSandboxNetwork},
                                           {"shell", fuzzShell},
                                           {"sql", fuzzSql},
                                           {"redactor", fuzzRedactor},
                                           {"client-config", fuzzClientConfig},
                                           {"hook", fuzzHook}};
    const Target target = targets.value(qgetenv("TOOLSLUICE_FUZZ_TARGET"));
    if (target == nullptr) {
        qFatal("Set TOOLSLUICE_FUZZ_TARGET to one of: %s", targets.keys().join(' ').constData());
    }
    return target;
}

} // namespace

} // namespace toolsluice::fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    static const auto target = toolsluice::fuzz::chosenTarget();
    // Not copied, so that a read past the end is caught.
    target(QByteArray::fromRawData(reinterpret_cast<const char*>(data), static_cast<qsizetype>(size)));
    return 0;
}
