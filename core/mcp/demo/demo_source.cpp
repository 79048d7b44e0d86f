#include "core/mcp/demo/demo_source.h"

#include "core/platform/paths.h"

namespace toolsluice::mcp {

CommandSource demoSource() {
    return {.program = platform::pathOf(platform::OwnProgram::Commands), .arguments = {"demo-server"}};
}

} // namespace toolsluice::mcp
