if(TOOLSLUICE_SANITIZE)
    if(NOT CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
        message(FATAL_ERROR "The sanitizers and fuzzers need clang. Set CMAKE_CXX_COMPILER to clang++.")
    endif()
    add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -gline-tables-only
        -fsanitize-ignorelist=${PROJECT_SOURCE_DIR}/tests/sanitizers/ignorelist.txt)
    # The tests start thousands of processes, and a relocatable one takes far longer to load.
    add_link_options(-fsanitize=address,undefined -no-pie -fuse-ld=lld)
endif()

if(TOOLSLUICE_SANITIZE OR TOOLSLUICE_BUILD_TESTS)
    # Compiled with the tests too, so that the linters see it.
    add_library(sanitizer_options OBJECT ${PROJECT_SOURCE_DIR}/tests/sanitizers/options.cpp)
    set_target_properties(sanitizer_options PROPERTIES AUTOMOC OFF)
    target_compile_definitions(sanitizer_options PRIVATE
        TOOLSLUICE_REPORT_PREFIX="${PROJECT_BINARY_DIR}/reports/report")
    if(TOOLSLUICE_SANITIZE)
        link_libraries(sanitizer_options)
    endif()
endif()

# Lets libFuzzer see which branches of these targets an input takes. It is light enough for the tests to share the build.
function(add_fuzzer_coverage)
    if(TOOLSLUICE_SANITIZE)
        foreach(target IN LISTS ARGN)
            target_compile_options(${target} PRIVATE -fsanitize-coverage=inline-8bit-counters,pc-table)
        endforeach()
    endif()
endfunction()
