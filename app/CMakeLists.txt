add_folder(cli USES core_clients core_fronts)
# Commands register themselves, so the linker must keep every one.
add_folder(commands OBJECT USES app_cli)

add_executable(toolsluice cli_main.cpp)
target_link_libraries(toolsluice PRIVATE app_commands)
target_precompile_headers(toolsluice REUSE_FROM core_pch)

add_executable(toolsluice-keychain keychain_main.cpp)
target_link_libraries(toolsluice-keychain PRIVATE common_options Qt6Keychain::Qt6Keychain)
add_dependencies(toolsluice toolsluice-keychain)

add_executable(toolsluice-desktop desktop_main.cpp)
target_link_libraries(toolsluice-desktop PRIVATE gui_window)
