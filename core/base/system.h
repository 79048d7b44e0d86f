#pragma once

namespace toolsluice {

/// An operating system. Rules take it as an input, so that each one's can be tested on any.
enum class System { Linux, MacOs, Windows };

} // namespace toolsluice
