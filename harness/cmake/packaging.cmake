# cmake --install, and the .deb and tarball of cpack.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

# The package has nothing to link to, so it serves a project of any architecture or language.
set(package_dir "${CMAKE_INSTALL_DATADIR}/cmake/tracegold")
write_basic_package_version_file(tracegold-config-version.cmake COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)
set_target_properties(tracegold PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS tracegold EXPORT tracegold-targets)
install(TARGETS tracegold_catch2 EXPORT tracegold-targets INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(DIRECTORY harness/clients/catch2/tracegold TYPE INCLUDE)
# Where Debian's Python looks, with the two files by which pytest finds a plugin.
set(python_dir lib/python3/dist-packages)
set(plugin_info "${PROJECT_BINARY_DIR}/pytest_tracegold-${PROJECT_VERSION}.dist-info")
file(CONFIGURE OUTPUT "${plugin_info}/METADATA" CONTENT "Metadata-Version: 2.1\nName: pytest-tracegold\nVersion: ${PROJECT_VERSION}\n")
file(CONFIGURE OUTPUT "${plugin_info}/entry_points.txt" CONTENT "[pytest11]\ntracegold = pytest_tracegold.plugin\n")
install(DIRECTORY harness/clients/pytest/pytest_tracegold "${plugin_info}" DESTINATION "${python_dir}" PATTERN __pycache__ EXCLUDE)
# The program looks for it there, from its own folder. Nothing links to it.
cmake_path(SET clocks_dir NORMALIZE "${CMAKE_INSTALL_BINDIR}/../lib/tracegold")
install(TARGETS tracegold-clocks LIBRARY DESTINATION "${clocks_dir}")
install(EXPORT tracegold-targets NAMESPACE tracegold:: DESTINATION "${package_dir}")
install(FILES harness/cmake/tracegold-config.cmake harness/cmake/tracegold-cases.cmake harness/cmake/tracegold-discover.cmake
              "${PROJECT_BINARY_DIR}/tracegold-config-version.cmake" DESTINATION "${package_dir}")
cmake_path(SET programs_dir NORMALIZE "${CMAKE_INSTALL_BINDIR}/../share/tracegold")
install(DIRECTORY harness/programs DESTINATION "${programs_dir}" PATTERN __pycache__ EXCLUDE)
install(FILES docs/case.schema.json DESTINATION "${CMAKE_INSTALL_DATADIR}/tracegold")
install(FILES README.md TYPE DOC)
install(DIRECTORY docs TYPE DOC)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_CONTACT "The tracegold maintainers")
set(CPACK_PACKAGE_DESCRIPTION "Runs profiler scenarios, compares their traces and tables with golden files,
and flags mixed clocks, idle time in rankings, lost digits and sentinel values.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "cmake, catch2, python3-pytest")
include(CPack)
