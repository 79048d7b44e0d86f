#include "core/detect/secrets.h"

#include <re2/re2.h>

#include <algorithm>
#include <array>

namespace toolsluice::detect {

namespace {

/// Group 1 of each is the secret. Latin-1, so that a byte is a character.
const std::array<RE2, 2>& secretPatterns() {
    static const std::array<RE2, 2> patterns{
        RE2(R"((-----BEGIN [A-Z0-9 ]*PRIVATE KEY(?: BLOCK)?-----(?s:.*?)(?:-----END [A-Z0-9 ]*-----|\z)))",
            RE2::Latin1),
        RE2("(?:^|[^A-Za-z0-9])"
            "((?:AKIA|ASIA|gh[pousr]_|github_pat_|xox[baprs]-|[sr]k_live_|[sr]k_test_|sk-)[A-Za-z0-9_-]{16,}"
            ")",
            RE2::Latin1)};
    return patterns;
}

} // namespace

std::vector<SecretSpan> findSecrets(QStringView text) {
    // One byte for each UTF-16 unit keeps the offsets.
    const QByteArray bytes = text.toLatin1();
    std::vector<SecretSpan> found;
    for (const RE2& pattern : secretPatterns()) {
        re2::StringPiece rest(bytes.constData(), bytes.size());
        re2::StringPiece secret;
        while (RE2::FindAndConsume(&rest, pattern, &secret)) {
            found.push_back({secret.data() - bytes.constData(), std::ssize(secret)});
        }
    }
    std::ranges::sort(found, {}, &SecretSpan::start);

    std::vector<SecretSpan> merged;
    for (const SecretSpan& span : found) {
        if (merged.empty() || span.start >= merged.back().start + merged.back().length) {
            merged.push_back(span);
        } else {
            merged.back().length =
                std::max(merged.back().length, span.start + span.length - merged.back().start);
        }
    }
    return merged;
}

bool holdsSecret(std::string_view utf8) {
    return std::ranges::any_of(secretPatterns(), [&](const RE2& pattern) {
        return RE2::PartialMatch(re2::StringPiece(utf8.data(), utf8.size()), pattern);
    });
}

} // namespace toolsluice::detect
