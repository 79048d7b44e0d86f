include(GNUInstallDirs)

set(programs toolsluice toolsluice-desktop toolsluice-keychain toolsluice-sandbox)
set(metainfo app.toolsluice.Toolsluice.metainfo.xml)
# Both follow SOURCE_DATE_EPOCH.
string(TIMESTAMP release_day "%Y-%m-%d" UTC)
string(TIMESTAMP release_time "%a, %d %b %Y %H:%M:%S +0000" UTC)

install(TARGETS ${programs})
install(FILES toolsluice.desktop DESTINATION ${CMAKE_INSTALL_DATADIR}/applications)
set(CPACK_PACKAGE_HOMEPAGE_URL "" CACHE STRING "The home page named in the package and in the AppStream data")
if(CPACK_PACKAGE_HOMEPAGE_URL)
    set(CPACK_DEBIAN_PACKAGE_HOMEPAGE ${CPACK_PACKAGE_HOMEPAGE_URL})
    string(REPLACE "&" "&amp;" homepage ${CPACK_PACKAGE_HOMEPAGE_URL})
    set(homepage_element "<url type=\"homepage\">${homepage}</url>")
endif()
configure_file(${metainfo} ${metainfo} @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${metainfo} DESTINATION ${CMAKE_INSTALL_DATADIR}/metainfo)
install(FILES ../../resources/drawings/toolsluice.svg DESTINATION ${CMAKE_INSTALL_DATADIR}/icons/hicolor/scalable/apps)
install(FILES ../../resources/schema/policy.schema.json DESTINATION ${CMAKE_INSTALL_DATADIR}/toolsluice)
# Older AppArmor cannot read the profile, so the package links it into /etc only where it is needed.
install(FILES apparmor/toolsluice-sandbox DESTINATION ${CMAKE_INSTALL_DATADIR}/toolsluice/apparmor)
install(FILES toolsluice.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME toolsluice)

set(doc_folder ${CMAKE_INSTALL_DATADIR}/doc/toolsluice)
install(FILES ../../README.md debian/copyright DESTINATION ${doc_folder})
install(DIRECTORY ../../docs DESTINATION ${doc_folder})

function(install_compressed source destination)
    get_filename_component(name ${source} NAME)
    configure_file(${source} ${name} @ONLY)
    execute_process(COMMAND gzip -9 --no-name --force ${CMAKE_CURRENT_BINARY_DIR}/${name} COMMAND_ERROR_IS_FATAL ANY)
    install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${name}.gz DESTINATION ${destination})
endfunction()

set(CPACK_PACKAGE_CONTACT "Toolsluice developers <packages@toolsluice.invalid>"
    CACHE STRING "The maintainer named in the package")
foreach(program IN LISTS programs)
    install_compressed(${program}.1 ${CMAKE_INSTALL_MANDIR}/man1)
endforeach()
install_compressed(debian/changelog ${doc_folder})

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME toolsluice)
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "policy builder and gateway for MCP servers")
set(CPACK_PACKAGE_DESCRIPTION
    "Lists the tools of a Model Context Protocol server with a risk badge each,
builds a policy by clicking, and enforces it in a local gateway with a
live log. The same gateway runs from the command line, without a display.")
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# These are loaded at run time, so no program names them. Qt's TLS plugin comes with libqt6network6.
# Without libsecret, secrets would go to files even where there is a keychain.
set(CPACK_DEBIAN_PACKAGE_DEPENDS
    "qt6-qpa-plugins, libsecret-1-0, ca-certificates, bubblewrap (>= 0.8)")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "qt6-wayland, xdg-utils, hicolor-icon-theme, fonts-inter, fonts-jetbrains-mono")
foreach(script postinst prerm postrm)
    list(APPEND CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${CMAKE_CURRENT_SOURCE_DIR}/debian/${script})
endforeach()
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
include(CPack)
