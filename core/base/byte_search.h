#pragma once

#include <string_view>

namespace toolsluice {

/// The first `wanted` in `text`, or null. Unlike string_view::find(), it takes linear time on any text.
const char* findBytes(std::string_view text, std::string_view wanted);

} // namespace toolsluice
