# What `cmake --install` installs, and the Debian package that `cpack` makes of it.

# The program finds its data from its own path, so these two places are fixed, and the prefix can be moved.
install(TARGETS omnishadow RUNTIME DESTINATION bin)
install(DIRECTORY scenes golden shaders examples DESTINATION share/omnishadow)
install(DIRECTORY docs DESTINATION share/doc/omnishadow)
install(FILES README.md CHANGELOG.md DESTINATION share/doc/omnishadow)
install(FILES LICENSE DESTINATION share/doc/omnishadow RENAME copyright)

# The compiler's C++ library may be newer than that of the machine that runs the program, so it goes along.
execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=libstdc++.so.6 OUTPUT_VARIABLE cxx_library
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
file(REAL_PATH ${cxx_library} cxx_library)
install(FILES ${cxx_library} DESTINATION lib/omnishadow RENAME libstdc++.so.6)
configure_file(cmake/libstdc++.notice.in libstdc++.notice @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/libstdc++.notice DESTINATION share/doc/omnishadow)
set_target_properties(omnishadow PROPERTIES INSTALL_RPATH $ORIGIN/../lib/omnishadow INSTALL_RPATH_USE_LINK_PATH ON)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "the omnishadow authors")
set(CPACK_PACKAGE_DESCRIPTION "Scores point-light shadow techniques against ray-traced truth and times them,
with no window and no GPU.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# EGL and OSMesa are opened at run time, so dpkg-shlibdeps cannot see them.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libegl1, libegl-mesa0, libgl1-mesa-dri")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS libosmesa6)
include(CPack)
