# Adds what only a sanitized build has: the fuzz targets, and the test that no sanitizer reported anything. Reports go
# to files, so that none is lost with a child process, a closed standard error, or a crashed compiler that the driver
# recovers from.
add_test(NAME system/sanitizers/clear_reports COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/reports.sh clear ${sanitizer_reports})
add_test(NAME system/sanitizers/no_reports COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/reports.sh check ${sanitizer_reports})
set_tests_properties(system/sanitizers/clear_reports PROPERTIES FIXTURES_SETUP no_reports)
set_tests_properties(system/sanitizers/no_reports PROPERTIES FIXTURES_CLEANUP no_reports)

if(WEFTCL_SANITIZER STREQUAL "address")
  add_library(sanitized_compiler OBJECT compiler.c)
  target_compile_definitions(sanitized_compiler PRIVATE REPORTS="${sanitizer_reports}")
  target_link_libraries(weftcl-compiler PRIVATE sanitized_compiler)
  # C++'s own operator new stays, since LLVM relies on how it fails.
  target_link_options(weftcl-compiler PRIVATE LINKER:--wrap=setrlimit -fno-sanitize-link-c++-runtime)
  add_subdirectory(../fuzz ../fuzz)
else()
  # A fibre's first frames never return, so they would fill the sanitizer's record of the call stack.
  set_source_files_properties(${PROJECT_SOURCE_DIR}/device/plain/fibres.c TARGET_DIRECTORY weftcl_device
    PROPERTIES COMPILE_OPTIONS -fno-sanitize-thread-func-entry-exit)
endif()
