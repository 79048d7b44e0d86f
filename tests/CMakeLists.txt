find_package(Qt6 REQUIRED COMPONENTS Test)

set(TOOLSLUICE_TEST_FILTER "" CACHE STRING "Build only the test files whose path matches this pattern")

if(LINUX)
    add_executable(bench-peer bench/peer_main.cpp)
    set_target_properties(bench-peer PROPERTIES AUTOMOC OFF)
    target_link_libraries(bench-peer PRIVATE common_options SQLite::SQLite3)

    add_executable(bench-guardrails bench/guardrails_main.cpp)
    set_target_properties(bench-guardrails PROPERTIES AUTOMOC OFF)
    target_link_libraries(bench-guardrails PRIVATE core_store)
    target_precompile_headers(bench-guardrails REUSE_FROM core_pch)

    add_executable(bench-results bench/results_main.cpp)
    set_target_properties(bench-results PROPERTIES AUTOMOC OFF)
    target_link_libraries(bench-results PRIVATE core_mcp)
    target_compile_definitions(bench-results PRIVATE TOOLSLUICE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
    target_precompile_headers(bench-results REUSE_FROM core_pch)
endif()

# The tests' own code compiles several times faster this way, and its speed matters to none of them.
add_compile_options($<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-O0>)
# In a joined unit, GCC takes each test file for a header that others might include.
add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)

add_precompiled_header(core_tests_pch USES Qt6::Network Qt6::Test HEADERS ${common_headers} <QSignalSpy> <QTest>)

add_folder(support PCH core_tests_pch USES core_json Qt6::Network Qt6::Test)
target_link_libraries(tests_support PUBLIC core_policy core_platform)
target_compile_definitions(tests_support PRIVATE
    TOOLSLUICE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

# Each FOLDER/NAME_test.cpp is the CTest test FOLDER/NAME, run by one shared executable.
function(add_test_executable executable)
    cmake_parse_arguments(ARG "" "MAIN;PCH" "FOLDERS;USES" ${ARGN})
    add_executable(${executable} ${ARG_MAIN})
    target_precompile_headers(${executable} REUSE_FROM ${ARG_PCH})
    foreach(folder IN LISTS ARG_FOLDERS)
        add_folder(${folder} OBJECT PCH ${ARG_PCH} USES tests_support ${ARG_USES})
        string(REPLACE "/" "_" target tests/${folder})
        target_link_libraries(${executable} PRIVATE ${target})
        get_target_property(sources ${target} SOURCES)
        list(FILTER sources INCLUDE REGEX "_test\\.cpp$")
        foreach(source IN LISTS sources)
            file(RELATIVE_PATH name ${CMAKE_CURRENT_SOURCE_DIR} ${source})
            string(REGEX REPLACE "_test\\.cpp$" "" name ${name})
            add_test(NAME ${name} COMMAND ${executable} ${name})
            set_tests_properties(${name} PROPERTIES TIMEOUT 600)
        endforeach()
    endforeach()
    add_dependencies(${executable} toolsluice)
endfunction()

set(test_folders core/base core/json core/tool core/platform core/detect core/risk core/effects core/policy
    core/http core/web core/mcp core/store core/clients core/link core/engine core/gateway core/fronts)
if(LINUX)
    list(APPEND test_folders core/sandbox app)
endif()
add_test_executable(core-tests MAIN core_tests_main.cpp PCH core_tests_pch USES core_audit core_fronts
    FOLDERS ${test_folders})
if(NOT TARGET Qt6::HttpServer)
    get_directory_property(http_tests TESTS)
    list(FILTER http_tests INCLUDE REGEX "core/(fronts/http_|mcp/redirect_listener)")
    set_tests_properties(${http_tests} PROPERTIES DISABLED ON)
endif()
if(WIN32)
    # These install the programs for the user, so they are only for a scratch Wine prefix.
    file(GLOB windows_tests CONFIGURE_DEPENDS interop/windows/*.test.js)
    if(CMAKE_CROSSCOMPILING_EMULATOR)
        foreach(script IN LISTS windows_tests)
            get_filename_component(name ${script} NAME_WE)
            add_test(NAME windows/${name} COMMAND ${CMAKE_CROSSCOMPILING_EMULATOR} node.exe ${script})
            set_tests_properties(windows/${name} PROPERTIES TIMEOUT 600 RESOURCE_LOCK installed_programs ENVIRONMENT
                TOOLSLUICE_SETUP=${PROJECT_BINARY_DIR}/toolsluice-${PROJECT_VERSION}-setup.exe)
        endforeach()
    endif()
endif()
# The rest drives Linux's own programs and desktop.
if(NOT LINUX)
    return()
endif()

# PostgreSQL's own parser, against which the SQL reader is checked.
find_library(PG_QUERY_LIBRARY pg_query REQUIRED)
target_link_libraries(core-tests PRIVATE ${PG_QUERY_LIBRARY})

add_precompiled_header(gui_tests_pch USES Qt6::Network Qt6::Test Qt6::Widgets HEADERS ${gui_headers} <QSignalSpy> <QTest>)
add_test_executable(gui-tests MAIN gui_tests_main.cpp PCH gui_tests_pch USES gui_shell FOLDERS gui)
add_dependencies(gui-tests toolsluice-desktop)

add_executable(bench-hook bench/hook_main.cpp bench/window/bench.cpp bench/window/made_up_log.cpp)
set_target_properties(bench-hook PROPERTIES AUTOMOC OFF)
target_link_libraries(bench-hook PRIVATE tests_support core_link)
target_precompile_headers(bench-hook REUSE_FROM core_tests_pch)
add_dependencies(bench-hook toolsluice)

file(GLOB window_bench_sources CONFIGURE_DEPENDS bench/window/*.cpp bench/window/*.h)
add_executable(bench-window ${window_bench_sources} gui/support/driving.cpp)
set_target_properties(bench-window PROPERTIES AUTOMOC OFF)
target_link_libraries(bench-window PRIVATE tests_support gui_shell)
target_precompile_headers(bench-window REUSE_FROM gui_tests_pch)
add_dependencies(bench-window bench-peer toolsluice toolsluice-desktop)

# Qt shrinks a restored window to its screen, and the offscreen one is narrower than any window of ours.
if(TEST gui/window_layout)
    set_property(TEST gui/window_layout APPEND PROPERTY ENVIRONMENT
        TOOLSLUICE_TEST_PLATFORM=offscreen:configfile=${CMAKE_CURRENT_SOURCE_DIR}/gui/support/large_screen.json)
endif()

# Compiled in every build, so that the linters see the fuzz targets and they cannot fall behind.
add_folder(fuzz OBJECT PCH core_tests_pch USES core_clients core_fronts Qt6::Test)
if(TOOLSLUICE_SANITIZE)
    add_executable(fuzzer)
    target_link_libraries(fuzzer PRIVATE tests_fuzz)
    target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
    add_fuzzer_coverage(tests_fuzz core_base core_json core_tool core_detect core_effects core_policy core_http core_web
        core_sandbox core_mcp core_clients core_fronts)
    # Under the sanitizers, a benchmark measures nothing.
    set_target_properties(bench-peer bench-guardrails bench-results bench-hook bench-window PROPERTIES EXCLUDE_FROM_ALL ON)
endif()

# Each interop/NAME.test.js drives the built program with the official SDKs.
file(GLOB interop_tests CONFIGURE_DEPENDS interop/*.test.js)
foreach(script IN LISTS interop_tests)
    get_filename_component(name ${script} NAME_WE)
    add_test(NAME interop/${name} COMMAND node --test ${script} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/interop)
    set_tests_properties(interop/${name} PROPERTIES TIMEOUT 1200 ENVIRONMENT TOOLSLUICE=$<TARGET_FILE:toolsluice>)
endforeach()

# A preconfigured OAuth client has one fixed redirect port.
get_directory_property(sign_in_tests TESTS)
list(FILTER sign_in_tests INCLUDE REGEX "sign_in")
if(sign_in_tests)
    set_tests_properties(${sign_in_tests} PROPERTIES RESOURCE_LOCK redirect_port)
endif()
