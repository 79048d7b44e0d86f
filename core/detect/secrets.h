#pragma once

#include <QString>

#include <string_view>
#include <vector>

namespace toolsluice::detect {

struct SecretSpan {
    qsizetype start = 0;
    qsizetype length = 0;

    bool operator==(const SecretSpan&) const = default;
};

/// The well-known credentials in `text`, in order and without overlap. A private key block that never ends
/// runs to the end of the text.
std::vector<SecretSpan> findSecrets(QStringView text);

bool holdsSecret(std::string_view utf8);

} // namespace toolsluice::detect
