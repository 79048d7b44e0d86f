#pragma once

#include <QByteArray>

// Each target has a folder of seeds, and an entry in main.cpp.
namespace toolsluice::fuzz {

void fuzzPolicy(const QByteArray& input);
void fuzzMessage(const QByteArray& input);
void fuzzHttp(const QByteArray& input);
void fuzzSse(const QByteArray& input);
void fuzzSandboxNetwork(const QByteArray& input);
void fuzzShell(const QByteArray& input);
void fuzzSql(const QByteArray& input);
void fuzzClientConfig(const QByteArray& input);
void fuzzHook(const QByteArray& input);
void fuzzRedactor(const QByteArray& input);

/// Ends the run, so that libFuzzer saves the input.
inline void expect(bool holds, const char* claim) {
    if (!holds) {
        qFatal("This does not hold: %s", claim);
    }
}

} // namespace toolsluice::fuzz
