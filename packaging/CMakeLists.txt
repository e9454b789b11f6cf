# What is installed, and the Debian packages of it. package.sh makes the archive from the same files.

include(GNUInstallDirs)

set(generated ${CMAKE_CURRENT_BINARY_DIR})
add_custom_command(
    OUTPUT belay.bash belay.1.gz belay-desktop.1.gz
    COMMAND belay completion > belay.bash
    COMMAND belay manual > belay.1
    COMMAND gzip -9nf belay.1
    COMMAND gzip -9nc ${CMAKE_CURRENT_SOURCE_DIR}/linux/belay-desktop.1 > belay-desktop.1.gz
    DEPENDS belay linux/belay-desktop.1)
add_custom_target(shell_files ALL DEPENDS belay.bash belay.1.gz belay-desktop.1.gz)

foreach(component belay belay-desktop)
    install(TARGETS ${component} COMPONENT ${component})
    install(FILES ${generated}/${component}.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1 COMPONENT ${component})
    install(FILES debian/copyright DESTINATION share/doc/${component} COMPONENT ${component})
endforeach()

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME belay)
install(FILES ${generated}/belay.bash DESTINATION share/bash-completion/completions RENAME belay)
install(FILES linux/belay.service DESTINATION lib/systemd/system)
install(FILES ../README.md ../CHANGELOG.md ../LICENSE DESTINATION share/doc/belay)
install(DIRECTORY ../docs DESTINATION share/doc/belay)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME belay-desktop)
install(FILES linux/org.belay.Belay.desktop DESTINATION share/applications)
install(FILES linux/org.belay.Belay.svg DESTINATION share/icons/hicolor/scalable/apps)
install(FILES linux/org.belay.Belay.metainfo.xml DESTINATION share/metainfo)

set(BELAY_MAINTAINER "The Belay project <belay@localhost>" CACHE STRING "Whom the packages name as their maintainer")
set(CPACK_PACKAGE_CONTACT ${BELAY_MAINTAINER})
set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
set(CPACK_DEBIAN_PACKAGE_SECTION database)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "operations console for LLM agents that work on real data")
set(promise "Agents answer questions from your database, but can only propose a change.
You see the exact rows that it would alter. What you approve runs once, is
audited and can be undone.")

set(CPACK_DEBIAN_BELAY_PACKAGE_NAME belay)
set(CPACK_DEBIAN_BELAY_DESCRIPTION "${promise}\n\nThis package holds the command line and the server.")
set(CPACK_DEBIAN_BELAY_PACKAGE_DEPENDS "ca-certificates, passwd, tzdata")
set(CPACK_DEBIAN_BELAY_PACKAGE_CONTROL_EXTRA ${CMAKE_CURRENT_SOURCE_DIR}/debian/postinst
                                             ${CMAKE_CURRENT_SOURCE_DIR}/debian/prerm)

set(CPACK_DEBIAN_BELAY-DESKTOP_PACKAGE_NAME belay-desktop)
set(CPACK_DEBIAN_BELAY-DESKTOP_DESCRIPTION "${promise}\n\nThis package holds the desktop.")
# No scan of libraries finds plugins or fonts.
set(CPACK_DEBIAN_BELAY-DESKTOP_PACKAGE_DEPENDS
    "belay (= ${PROJECT_VERSION}), fonts-dejavu-core, fonts-inter, qt6-qpa-plugins")
set(CPACK_DEBIAN_BELAY-DESKTOP_PACKAGE_RECOMMENDS qt6-wayland)

set(CPACK_OUTPUT_CONFIG_FILE ${PROJECT_BINARY_DIR}/CPackConfig.cmake)
include(CPack)
