# Runs before a package is made. The compiler catches no exception, so only a debugger of it needs its unwinding tables.
file(GLOB_RECURSE compiler "${CPACK_TEMPORARY_DIRECTORY}/*/weftcl-compiler")
execute_process(COMMAND ${CPACK_WEFTCL_OBJCOPY} -R .eh_frame -R .eh_frame_hdr "${compiler}" COMMAND_ERROR_IS_FATAL ANY)
