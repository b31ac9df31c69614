# Builds the general support code, which knows nothing of OpenCL, and sets the options for all parts of the driver.
find_package(Threads REQUIRED)

# What every part of the driver is compiled with. The driver implements the deprecated entry points too.
add_library(weftcl_driver_options INTERFACE)
target_compile_options(weftcl_driver_options INTERFACE -fPIC -fvisibility=hidden)
foreach(version 1_0 1_1 1_2 2_0 2_1 2_2)
  target_compile_definitions(weftcl_driver_options INTERFACE CL_USE_DEPRECATED_OPENCL_${version}_APIS)
endforeach()
target_link_libraries(weftcl_driver_options INTERFACE Threads::Threads ${CMAKE_DL_LIBS} m)

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(weftcl_support OBJECT ${sources})
target_link_libraries(weftcl_support PUBLIC weftcl_driver_options)
