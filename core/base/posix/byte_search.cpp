#include "core/base/byte_search.h"

#include <cstring>

namespace toolsluice {

const char* findBytes(std::string_view text, std::string_view wanted) {
    return static_cast<const char*>(::memmem(text.data(), text.size(), wanted.data(), wanted.size()));
}

} // namespace toolsluice
