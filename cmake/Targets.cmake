# Every folder of sources is one target, named after its path: core/policy is core_policy.

add_library(compiler_options INTERFACE)
target_include_directories(compiler_options INTERFACE ${PROJECT_SOURCE_DIR})
if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
    # Designated initialisers leave the other members at their defaults on purpose.
    # RE2 asks for -pthread, and a precompiled header serves only files built with its own flags.
    target_compile_options(compiler_options INTERFACE -pthread
        -Wall -Wextra -Wpedantic -Wnon-virtual-dtor -Woverloaded-virtual -Wno-missing-field-initializers)
endif()

if(WIN32)
    target_compile_definitions(compiler_options INTERFACE NOMINMAX WIN32_LEAN_AND_MEAN _WIN32_WINNT=0x0A00)
    # A whole folder in one unit has more sections than a plain object file can hold.
    target_compile_options(compiler_options INTERFACE $<$<CXX_COMPILER_ID:GNU>:-Wa,-mbig-obj>)
    # As on Linux and macOS. Windows gives a thread an eighth of that.
    target_link_options(compiler_options INTERFACE -Wl,--stack,8388608)
endif()

add_library(common_options INTERFACE)
target_compile_definitions(common_options INTERFACE QT_NO_FOREACH QT_DISABLE_DEPRECATED_BEFORE=0x060400)
target_link_libraries(common_options INTERFACE compiler_options Qt6::Core nlohmann_json::nlohmann_json tl::expected)

# A target that only holds a precompiled header for others to reuse.
function(add_precompiled_header name)
    cmake_parse_arguments(ARG "" "" "HEADERS;USES" ${ARGN})
    file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/${name}.cpp CONTENT "// Holds a precompiled header.\n")
    add_library(${name} OBJECT ${PROJECT_BINARY_DIR}/${name}.cpp)
    set_target_properties(${name} PROPERTIES AUTOMOC OFF UNITY_BUILD OFF)
    target_link_libraries(${name} PRIVATE common_options ${ARG_USES})
    target_precompile_headers(${name} PRIVATE ${ARG_HEADERS})
endfunction()

set(common_headers
    <algorithm> <chrono> <functional> <map> <memory> <optional> <variant> <vector>
    <QCoreApplication> <QDateTime> <QDir> <QHash> <QObject> <QPointer> <QProcess> <QSet> <QTimer> <QUrl>
    <nlohmann/json.hpp> ${PROJECT_SOURCE_DIR}/core/base/result.h)
add_precompiled_header(core_pch HEADERS ${common_headers})
set(gui_headers ${common_headers}
    <QApplication> <QBoxLayout> <QComboBox> <QDialog> <QLabel> <QLineEdit> <QMenu> <QPainter> <QPushButton>
    <QStyledItemDelegate> <QTableView>)

# add_folder(PATH [OBJECT] [PCH target] [USES targets...]) builds the sources in and below PATH.
function(add_folder path)
    cmake_parse_arguments(ARG "OBJECT" "PCH" "USES" ${ARGN})
    file(RELATIVE_PATH name ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR}/${path})
    string(REPLACE "/" "_" name ${name})
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${path}/*.cpp ${path}/*.h)
    list(JOIN other_systems "|" skipped)
    list(FILTER sources EXCLUDE REGEX "/(${skipped})/")
    list(TRANSFORM sources PREPEND ${PROJECT_SOURCE_DIR}/)
    if(name MATCHES "^tests_" AND TOOLSLUICE_TEST_FILTER)
        foreach(source IN LISTS sources)
            if(source MATCHES "_test\\.cpp$" AND NOT source MATCHES "${TOOLSLUICE_TEST_FILTER}")
                list(REMOVE_ITEM sources ${source})
            endif()
        endforeach()
    endif()
    # A target needs a source even while the filter leaves it none.
    if(NOT sources MATCHES "\\.cpp")
        list(APPEND sources ${PROJECT_BINARY_DIR}/core_pch.cpp)
    endif()
    if(ARG_OBJECT)
        add_library(${name} OBJECT ${sources})
    else()
        add_library(${name} STATIC ${sources})
    endif()
    target_link_libraries(${name} PUBLIC common_options ${ARG_USES})
    if(NOT ARG_PCH)
        set(ARG_PCH core_pch)
    endif()
    target_precompile_headers(${name} REUSE_FROM ${ARG_PCH})
    # In most folders moc leaves this file empty, and loading a precompiled header for it would take seconds.
    if(NOT name MATCHES "^gui_")
        set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/${name}_autogen/mocs_compilation.cpp
            PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
    endif()
endfunction()

# Embeds resources/FOLDER in TARGET, as :/FOLDER/...
function(add_resource_folder target folder)
    set(root ${PROJECT_SOURCE_DIR}/resources)
    file(GLOB_RECURSE files CONFIGURE_DEPENDS ${root}/${folder}/*)
    if(files)
        qt_add_resources(${target} ${folder} PREFIX / BASE ${root} FILES ${files} OUTPUT_TARGETS generated)
        set_target_properties(${generated} PROPERTIES UNITY_BUILD OFF)
    endif()
endfunction()
