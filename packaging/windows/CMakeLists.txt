# `cmake --install` makes one folder that runs anywhere, and the target `installer` packs that.
set(programs toolsluice toolsluice-desktop toolsluice-keychain)
install(TARGETS ${programs} DESTINATION .)
install(FILES $<TARGET_FILE:Qt6::QWindowsIntegrationPlugin> DESTINATION platforms)
install(FILES $<TARGET_FILE:Qt6::QSchannelBackendPlugin> DESTINATION tls)
install(FILES ../../LICENSE ../../README.md ../../resources/schema/policy.schema.json DESTINATION .)
install(DIRECTORY ../../docs DESTINATION .)

# A library is copied if it is Qt's or the compiler's. Any other comes with Windows.
get_filename_component(compiler_folder ${CMAKE_CXX_COMPILER} DIRECTORY)
set(library_folders $<TARGET_FILE_DIR:Qt6::Core> ${compiler_folder} ${CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES})
configure_file(copy_libraries.cmake copy_libraries.cmake.in @ONLY)
file(GENERATE OUTPUT copy_libraries.cmake INPUT ${CMAKE_CURRENT_BINARY_DIR}/copy_libraries.cmake.in)
install(SCRIPT ${CMAKE_CURRENT_BINARY_DIR}/copy_libraries.cmake)

set(folder ${PROJECT_BINARY_DIR}/Toolsluice)
cmake_path(NATIVE_PATH folder folder)
add_custom_target(installer
    COMMAND ${CMAKE_COMMAND} -E rm -rf ${folder}
    COMMAND ${CMAKE_COMMAND} --install ${PROJECT_BINARY_DIR} --prefix ${folder} --strip
    COMMAND makensis -V2 -DVERSION=${PROJECT_VERSION} -DFOLDER=${folder}
        -DOUTPUT=${PROJECT_BINARY_DIR}/toolsluice-${PROJECT_VERSION}-setup.exe ${CMAKE_CURRENT_SOURCE_DIR}/installer.nsi
    DEPENDS ${programs} VERBATIM)
