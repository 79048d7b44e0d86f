# The target `bundle` makes Toolsluice.app, with the three programs side by side and Qt inside.
set(bundle ${PROJECT_BINARY_DIR}/Toolsluice.app)
set(programs ${bundle}/Contents/MacOS)
configure_file(Info.plist Info.plist @ONLY)
add_custom_target(bundle
    COMMAND ${CMAKE_COMMAND} -E rm -rf ${bundle}
    COMMAND ${CMAKE_COMMAND} -E make_directory ${programs} ${bundle}/Contents/Resources
    COMMAND ${CMAKE_COMMAND} -E copy ${CMAKE_CURRENT_BINARY_DIR}/Info.plist ${bundle}/Contents
    COMMAND ${CMAKE_COMMAND} -E copy ${CMAKE_CURRENT_SOURCE_DIR}/toolsluice.icns ${PROJECT_SOURCE_DIR}/LICENSE
        ${PROJECT_SOURCE_DIR}/resources/schema/policy.schema.json ${bundle}/Contents/Resources
    COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_FILE:toolsluice> $<TARGET_FILE:toolsluice-desktop>
        $<TARGET_FILE:toolsluice-keychain> ${programs}
    COMMAND Qt6::macdeployqt ${bundle} -executable=${programs}/toolsluice -executable=${programs}/toolsluice-keychain
    # Apple's processors run no program whose libraries have changed since it was signed.
    COMMAND codesign --force --deep --sign - ${bundle}
    VERBATIM)
