# What differs between the packages. `cpack -D QUICK=ON` leaves out the slow compression.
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

if(NOT QUICK AND CPACK_GENERATOR MATCHES "^(DEB|TZST)$")
  set(CPACK_ARCHIVE_FILE_EXTENSION .tar.xz)
  set(CPACK_POST_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/package_compress.cmake)
endif()
