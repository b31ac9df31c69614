# CPack runs this before it makes a package, to strip the compiler's unwinding tables. The compiler catches no
# exception, so only a debugger would need them.
file(GLOB_RECURSE compiler "${CPACK_TEMPORARY_DIRECTORY}/*/weftcl-compiler")
execute_process(COMMAND ${CPACK_WEFTCL_OBJCOPY} -R .eh_frame -R .eh_frame_hdr "${compiler}" COMMAND_ERROR_IS_FATAL ANY)
