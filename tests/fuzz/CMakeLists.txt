# The parsers' own files, and not their folders, so that the instrumented build stays short.
set(parsers
    clients/document clients/entry clients/entry_url clients/known_clients clients/outline clients/outline_json
    clients/outline_toml clients/wrap fronts/http/http_message fronts/http/request_reader mcp/wire/client_message
    mcp/wire/json_text mcp/wire/line_framer mcp/remote/network mcp/remote/sse_parser mcp/remote/url_source
    mcp/wire/request_id mcp/wire/server_message)
list(TRANSFORM parsers REPLACE ".+" "${PROJECT_SOURCE_DIR}/core/\\0.cpp")
add_library(fuzzed_parsers OBJECT ${parsers})
target_link_libraries(fuzzed_parsers PUBLIC core_policy PkgConfig::TOML Qt6::Network)

file(GLOB targets CONFIGURE_DEPENDS *.cpp)
add_executable(fuzzer ${targets})
target_link_libraries(fuzzer PRIVATE fuzzed_parsers)
target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
set_target_properties(fuzzed_parsers fuzzer PROPERTIES AUTOMOC OFF)
