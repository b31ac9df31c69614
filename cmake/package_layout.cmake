# CPack reads this once for each package, to learn how the .deb and the tarball differ. `cpack -D QUICK=ON` leaves out
# the slow compression.
if(CPACK_GENERATOR STREQUAL DEB)
  # The .icd file is not marked as configuration, or removing the package would leave it behind.
  set(extra registration)
  set(CPACK_SET_DESTDIR ON)
  set(CPACK_INSTALL_PREFIX /usr)
  set(CPACK_DEBIAN_COMPRESSION_TYPE zstd)
else()
  set(extra spare_loader)
endif()
set(CPACK_INSTALL_CMAKE_PROJECTS "${CPACK_WEFTCL_BUILD};WeftCL;files;/;${CPACK_WEFTCL_BUILD};WeftCL;${extra};/")

# package_finish.cmake turns zstd into xz.
if(CPACK_GENERATOR STREQUAL TZST AND NOT QUICK)
  set(CPACK_ARCHIVE_FILE_EXTENSION .tar.xz)
endif()
