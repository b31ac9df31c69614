# Runs after a package is made, and trades its zstd for xz with the filter for x86 code, which CPack cannot ask for.
cmake_path(GET CPACK_PACKAGE_FILES PARENT_PATH folder)
set(in_folder WORKING_DIRECTORY "${folder}" COMMAND_ERROR_IS_FATAL ANY)

function(compress from to)
  execute_process(COMMAND zstd --decompress --stdout "${from}" COMMAND xz --x86 --lzma2=preset=9
    OUTPUT_FILE "${folder}/${to}" ${in_folder})
endfunction()

if(CPACK_GENERATOR STREQUAL DEB)
  execute_process(COMMAND ar x "${CPACK_PACKAGE_FILES}" ${in_folder})
  compress(data.tar.zst data.tar.xz)
  execute_process(COMMAND ar qcD smaller debian-binary control.tar.gz data.tar.xz ${in_folder})
else()
  compress("${CPACK_PACKAGE_FILES}" smaller)
endif()
file(RENAME "${folder}/smaller" "${CPACK_PACKAGE_FILES}")
