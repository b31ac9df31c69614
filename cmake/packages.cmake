# The .deb and the tarball. docs/install.md says how to make them. CPack reads package_layout.cmake for each.
set(CPACK_GENERATOR DEB TZST)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_PACKAGE_NAME weftcl)
set(CPACK_PACKAGE_FILE_NAME weftcl-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_PACKAGE_CONTACT WeftCL)
set(CPACK_PACKAGE_DESCRIPTION "WeftCL runs unmodified OpenCL programs on machines without a GPU. Their kernels
can be debugged in gdb, and checked for races and bad accesses.")
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_PROJECT_CONFIG_FILE ${CMAKE_CURRENT_LIST_DIR}/package_layout.cmake)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/package_trim.cmake)
set(CPACK_WEFTCL_BUILD ${PROJECT_BINARY_DIR})
set(CPACK_WEFTCL_OBJCOPY ${CMAKE_OBJCOPY})

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION libs)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# dpkg-shlibdeps cannot see these: the loader opens the driver, and the other two are programs.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "ocl-icd-libopencl1 | libopencl1")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "gdb, llvm-spirv-15")
set(CPACK_DEBIAN_PACKAGE_PROVIDES opencl-icd)
include(CPack)
