# The window's time is spent inside Qt, so optimising it harder only slows the first build.
add_compile_options($<$<AND:$<CONFIG:Release>,$<CXX_COMPILER_ID:GNU,Clang,AppleClang>>:-Og>)
add_precompiled_header(gui_pch USES Qt6::Widgets HEADERS ${gui_headers})

# A folder may use only the folders that it names, and what they use. No folder under pages/ uses another;
# the shell joins them. Only state/ reads or writes the store.
add_folder(widgets PCH gui_pch USES core_policy Qt6::Widgets)
add_folder(state PCH gui_pch USES core_audit core_fronts Qt6::Widgets)
add_folder(rules PCH gui_pch USES gui_widgets)
add_folder(review PCH gui_pch USES gui_widgets gui_state)
add_folder(approvals PCH gui_pch USES gui_review)
add_folder(servers PCH gui_pch USES gui_review)
add_folder(pages/policy PCH gui_pch USES gui_rules gui_review)
add_folder(pages/activity PCH gui_pch USES gui_approvals)
add_folder(pages/clients PCH gui_pch USES gui_servers)
add_folder(pages/overview PCH gui_pch USES gui_approvals)
add_folder(shell PCH gui_pch USES gui_pages_overview gui_pages_policy gui_pages_activity gui_pages_clients)
if(LINUX)
    target_link_libraries(gui_shell PUBLIC Qt6::DBus PRIVATE PkgConfig::XCB)
endif()

add_resource_folder(gui_widgets icons)
add_resource_folder(gui_widgets style)

# Help shows the manual as it is in the source.
file(GLOB_RECURSE manual CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/*)
qt_add_resources(gui_shell manual PREFIX /manual BASE ${PROJECT_SOURCE_DIR}
                 FILES ${PROJECT_SOURCE_DIR}/README.md ${manual} OUTPUT_TARGETS generated)
set_target_properties(${generated} PROPERTIES UNITY_BUILD OFF)
