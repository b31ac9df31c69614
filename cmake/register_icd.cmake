# Runs at install time and writes weftcl.icd, through which ICD loaders find the driver. `driver` is the library's path
# below the prefix.
get_filename_component(prefix "${CMAKE_INSTALL_PREFIX}/" ABSOLUTE)
cmake_path(APPEND prefix "${driver}" OUTPUT_VARIABLE driver_path)

# Unless told otherwise, loaders read /etc/OpenCL/vendors alone.
if(prefix MATCHES "^/(usr|usr/local)?$")
  set(icd_file /etc/OpenCL/vendors/weftcl.icd)
else()
  set(icd_file "${prefix}/etc/OpenCL/vendors/weftcl.icd")
endif()

message(STATUS "Installing: $ENV{DESTDIR}${icd_file}")
file(WRITE "$ENV{DESTDIR}${icd_file}" "${driver_path}\n")
file(CHMOD "$ENV{DESTDIR}${icd_file}" PERMISSIONS OWNER_READ OWNER_WRITE GROUP_READ WORLD_READ)
list(APPEND CMAKE_INSTALL_MANIFEST_FILES "${icd_file}")
