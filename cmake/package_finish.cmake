# CPack runs this after it has made a package. It recompresses the package with options that CPack lacks, and removes
# the maintainer scripts from the .deb.
cmake_path(GET CPACK_PACKAGE_FILES PARENT_PATH folder)
set(in_folder WORKING_DIRECTORY "${folder}" COMMAND_ERROR_IS_FATAL ANY)

# xz's filter for x86 code saves about a tenth.
function(recompress from to)
  execute_process(COMMAND zstd --decompress --stdout "${from}" COMMAND xz --x86 --lzma2=preset=9
    OUTPUT_FILE "${folder}/${to}" ${in_folder})
endfunction()

if(CPACK_GENERATOR STREQUAL DEB)
  execute_process(COMMAND ar x "${CPACK_PACKAGE_FILES}" ${in_folder})
  # dpkg remembers a removed package that has a postrm. A trigger runs ldconfig instead.
  execute_process(COMMAND gzip --decompress --stdout control.tar.gz COMMAND tar --delete ./postinst ./postrm COMMAND xz
    OUTPUT_FILE "${folder}/control.tar.xz" ${in_folder})
  set(data data.tar.zst)
  if(NOT QUICK)
    set(data data.tar.xz)
    recompress(data.tar.zst ${data})
  endif()
  execute_process(COMMAND ar qcD finished debian-binary control.tar.xz ${data} ${in_folder})
elseif(CPACK_GENERATOR STREQUAL TZST AND NOT QUICK)
  recompress("${CPACK_PACKAGE_FILES}" finished)
else()
  return()
endif()
file(RENAME "${folder}/finished" "${CPACK_PACKAGE_FILES}")
