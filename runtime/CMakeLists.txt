# Builds the runtime as object files, which the driver and the weftcl command both link.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(weftcl_runtime OBJECT ${sources})
target_link_libraries(weftcl_runtime PUBLIC weftcl_driver_options)
