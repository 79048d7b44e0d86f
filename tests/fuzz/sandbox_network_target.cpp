#include "core/sandbox/network/name_server.h"
#include "core/sandbox/network/proxy_request.h"
#include "tests/fuzz/targets.h"

namespace toolsluice::fuzz {

void fuzzSandboxNetwork(const QByteArray& input) {
    if (const auto question = sandbox::parseNameQuestion(input)) {
        expect(input.startsWith(question->bytes), "an answer repeats only what was asked");
    }
    const auto request = sandbox::parseProxyRequest(input.left(input.indexOf("\r\n\r\n")), std::nullopt);
    if (!request || request->isTunnel) {
        return;
    }
    const QByteArray head = request->head(true);
    expect(head.indexOf("\r\n\r\n") == head.size() - 4 && head.count('\n') == head.count("\r\n"),
           "one head is sent on");
    const auto again = sandbox::parseProxyRequest(head.chopped(4), std::nullopt);
    expect(again && again->endpoint == request->endpoint && again->bodySize == request->bodySize,
           "another proxy reads the host and the length that were judged");
}

} // namespace toolsluice::fuzz
