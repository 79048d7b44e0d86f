# Commands register themselves, so the linker must keep every one.
add_folder(cli OBJECT USES core_audit core_fronts)
add_executable(toolsluice)
target_link_libraries(toolsluice PRIVATE app_cli)

add_executable(toolsluice-keychain keychain/main.cpp)
target_link_libraries(toolsluice-keychain PRIVATE core_platform Qt6Keychain::Qt6Keychain)
add_dependencies(toolsluice toolsluice-keychain)

add_executable(toolsluice-desktop desktop/main.cpp)
target_link_libraries(toolsluice-desktop PRIVATE gui_shell)

file(GLOB sandbox_sources CONFIGURE_DEPENDS sandbox/*)
add_executable(toolsluice-sandbox ${sandbox_sources})
set_target_properties(toolsluice-sandbox PROPERTIES AUTOMOC OFF)
target_link_libraries(toolsluice-sandbox PRIVATE compiler_options PkgConfig::SECCOMP)
add_dependencies(toolsluice toolsluice-sandbox)
