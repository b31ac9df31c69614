# Adapts each test to a cross build, whose programs run under qemu-user: it gets the label `excluded` if it cannot run
# there, and finds the gdb of this folder in place of the system's.
set(table ${CMAKE_CURRENT_LIST_DIR}/excluded_tests.txt)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${table})
file(STRINGS ${table} excluded_rows REGEX "^emulated ")

target_compile_definitions(harness PUBLIC TEST_IS_EMULATED)
set(emulation_folder ${CMAKE_CURRENT_LIST_DIR})

# The tests with the label `quick` cover what is particular to the architecture: the instructions, halves and NaNs,
# atomics, fibres, large pages, check mode and gdb's calls. One also starts a helper program among many threads, which
# can deadlock the emulator.
set(quick_names .*_aarch64[.]cl system/oracle/random_kernels compiler/lower/halves compiler/target/nans
  builtins/atomics/floating_point "builtins/work_groups/synchronisation[.](plain|pages_64k)" device/check/accesses
  compiler/debug/gdb[.]calls device/threads/ranges)
list(JOIN quick_names | quick_names)
add_custom_target(quick_tests)
add_dependencies(quick_tests driver writable_code)

function(adapt_test name program)
  if(name MATCHES "^(${quick_names})$")
    set_property(TEST ${name} APPEND PROPERTY LABELS quick)
    if(TARGET ${program})
      add_dependencies(quick_tests ${program})
    endif()
  endif()
  apply_exclusions(${name} "${excluded_rows}")
  if(is_excluded)
    set_property(TEST ${name} APPEND PROPERTY LABELS excluded)
  endif()
  set_property(TEST ${name} APPEND PROPERTY ENVIRONMENT_MODIFICATION PATH=path_list_prepend:${emulation_folder})
  set_property(TEST ${name} APPEND PROPERTY ENVIRONMENT WRITABLE_CODE=$<TARGET_FILE:writable_code>)
endfunction()
