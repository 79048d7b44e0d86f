#pragma once

#include <QString>

#include <memory>
#include <optional>
#include <string_view>

namespace re2 {
class RE2;
}

namespace toolsluice::risk {

/// The patterns under one heading of a file in resources/risk. They match in any letter case, and a space in
/// one stands for any white space.
class Patterns {
public:
    /// The files are compiled in, so a missing heading or a bad pattern ends the program.
    Patterns(const QString& file, const QString& heading);

    /// The text that the first match spans.
    std::optional<QString> findIn(std::string_view text) const;
    bool isIn(const QString& text) const;

private:
    std::shared_ptr<const re2::RE2> m_any;
};

} // namespace toolsluice::risk
