# Computes the build id, by which the driver recognises a compiler or a cache entry from another build of WeftCL. It
# writes OUTPUT, a C file that defines weftcl_build_id as a hash of SALT and of the content of FILES.
set(hashes "${SALT}")
foreach(file IN LISTS FILES)
  file(SHA256 ${file} hash)
  string(APPEND hashes ${hash})
endforeach()
string(SHA256 id "${hashes}")
string(SUBSTRING ${id} 0 32 id)
file(WRITE ${OUTPUT} "const char weftcl_build_id[] = \"${id}\";\n")
