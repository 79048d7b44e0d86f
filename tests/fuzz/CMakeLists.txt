file(GLOB targets CONFIGURE_DEPENDS *.cpp)
add_executable(fuzzer ${targets} ${PROJECT_SOURCE_DIR}/core/fronts/hook/hook_protocol.cpp)
set_target_properties(fuzzer PROPERTIES AUTOMOC OFF)
# Only the folders that hold a parser, so that the instrumented build leaves out the gateway and the window.
target_link_libraries(fuzzer PRIVATE core_clients core_http)
target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
