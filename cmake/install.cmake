# The library holds no path of the machine that made it, so it can be moved and used with any Kokkos.
include(CMakePackageConfigHelpers)
set(package_folder "${CMAKE_INSTALL_DATADIR}/cmake/cobble")

configure_package_config_file(cmake/cobbleConfig.cmake.in cobbleConfig.cmake INSTALL_DESTINATION "${package_folder}")
write_basic_package_version_file(cobbleConfigVersion.cmake COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)

install(TARGETS cobble EXPORT cobbleTargets)
install(EXPORT cobbleTargets NAMESPACE cobble:: DESTINATION "${package_folder}")
install(DIRECTORY include/cobble DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(FILES cmake/cobbleHopper.cmake cmake/cobbleKokkos.cmake "${PROJECT_BINARY_DIR}/cobbleConfig.cmake"
  "${PROJECT_BINARY_DIR}/cobbleConfigVersion.cmake" DESTINATION "${package_folder}")
install(FILES LICENSE DESTINATION "${CMAKE_INSTALL_DOCDIR}")

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  find_program(COBBLE_DPKG_SHLIBDEPS dpkg-shlibdeps)
  if(COBBLE_DPKG_SHLIBDEPS)
    list(APPEND CPACK_GENERATOR DEB)
  endif()
  set(CPACK_PACKAGE_CONTACT "The Cobble contributors")
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION libdevel)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ${COBBLE_BUILD_EXAMPLES})
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libkokkos-dev | libtrilinos-kokkos-dev") # Users may have their own.
  set(CPACK_STRIP_FILES ON)
  set(CPACK_PACKAGE_FILE_NAME "cobble-${PROJECT_VERSION}")
  set(CPACK_SOURCE_IGNORE_FILES "/build/" "/\\\\.git/")
  include(CPack)
endif()
