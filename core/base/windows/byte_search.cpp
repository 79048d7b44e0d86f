#include "core/base/byte_search.h"

#include <algorithm>
#include <functional>

namespace toolsluice {

const char* findBytes(std::string_view text, std::string_view wanted) {
    const char* end = text.data() + text.size();
    const char* found =
        std::search(text.data(), end, std::boyer_moore_searcher(wanted.begin(), wanted.end()));
    return found == end ? nullptr : found;
}

} // namespace toolsluice
