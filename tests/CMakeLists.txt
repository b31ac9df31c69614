# Each tests/AREA/NAME.c is a cmocka program, built as the target test_AREA_NAME and run as the test AREA/NAME.
# Sources in tests/AREA/support/ are linked into every program of that area.
find_package(cmocka REQUIRED CONFIG)
find_package(Threads REQUIRED)

set(WEFTCL_TEST_TIMEOUT 300 CACHE STRING "Seconds after which a test counts as hung")
set(areas_run_at_width_1 builtins images kernels maths)
set(areas_run_in_every_mode command_buffers device_side)
set(run_on_plain_executor programs/many import/cxx import/from_clang import/instructions import/spir
  import/sub_group_dispatch
  builtins/sub_groups builtins/real_atomics builtins/integer_extensions builtins/old_names
  guest/isolation guest/maxima builtins/cooperation builtins/pointers compiler/printf images/writing programs/kernels
  kernels/halves images/levels images/halves runtime/termination runtime/zeroed_memory runtime/local_thread
  memory/addresses memory/unified runtime/opencl_3_1 runtime/stalls import/merged_loops
  kernels/convergence kernels/forgiveness kernels/lock_step kernels/waiting)
set(scratch ${CMAKE_CURRENT_BINARY_DIR}/scratch)

add_test(NAME clear_scratch COMMAND ${CMAKE_COMMAND} -E rm -rf ${scratch})
set_tests_properties(clear_scratch PROPERTIES FIXTURES_SETUP empty_scratch)

if(WEFTCL_SANITIZER)
  include(sanitizers/adapt_test.cmake)
endif()

# Registers a test that sees this build's driver alone, and an empty kernel cache of its own.
function(weftcl_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 test "" "" "COMMAND;ENVIRONMENT")
  add_test(NAME ${name} COMMAND ${test_COMMAND})
  list(PREPEND test_ENVIRONMENT OCL_ICD_VENDORS=${PROJECT_BINARY_DIR}/vendors XDG_CACHE_HOME=${scratch}/${name})
  set_tests_properties(${name} PROPERTIES
    ENVIRONMENT "${test_ENVIRONMENT}" FIXTURES_REQUIRED empty_scratch TIMEOUT ${WEFTCL_TEST_TIMEOUT})
  if(WEFTCL_SANITIZER)
    adapt_test_to_sanitizer(${name} ${test_COMMAND})
  endif()
endfunction()

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${support_sources})
target_link_libraries(test_support PUBLIC ${CMOCKA_LIBRARIES} OpenCL::OpenCL Threads::Threads ${CMAKE_DL_LIBS} m)
target_compile_options(test_support PUBLIC -O1 -g -Wno-deprecated-declarations)

function(add_area_support area)
  file(GLOB sources CONFIGURE_DEPENDS ${area}/support/*.c)
  set(definitions TEST_SOURCE_DIR="${CMAKE_CURRENT_SOURCE_DIR}/${area}" TEST_CLANG="${WEFTCL_CLANG}")
  if(sources)
    add_library(support_${area} OBJECT ${sources})
    target_link_libraries(support_${area} PRIVATE test_support)
    target_compile_definitions(support_${area} PRIVATE ${definitions})
  else()
    add_library(support_${area} INTERFACE)
  endif()
  target_link_libraries(support_${area} INTERFACE test_support)
  target_compile_definitions(support_${area} INTERFACE ${definitions})
endfunction()

file(GLOB programs RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS */*.c)
list(FILTER programs EXCLUDE REGEX "^(support|fuzz|sanitizers)/")
foreach(source IN LISTS programs)
  cmake_path(GET source PARENT_PATH area)
  cmake_path(REMOVE_EXTENSION source OUTPUT_VARIABLE name)
  string(REPLACE "/" "_" target test_${name})
  if(NOT TARGET support_${area})
    add_area_support(${area})
  endif()
  add_executable(${target} ${source})
  target_link_libraries(${target} PRIVATE support_${area})
  weftcl_add_test(${name} COMMAND ${target})
  if(area IN_LIST areas_run_at_width_1)
    weftcl_add_test(${name}.width1 COMMAND ${target} ENVIRONMENT WEFTCL_WIDTH=1)
  endif()
  if(area IN_LIST areas_run_in_every_mode)
    weftcl_add_test(${name}.checked COMMAND ${target} ENVIRONMENT WEFTCL_CHECK=1 WEFTCL_ON_FAULT=fail)
    weftcl_add_test(${name}.debugged COMMAND ${target} ENVIRONMENT WEFTCL_DEBUG=1)
  endif()
  if(name IN_LIST run_on_plain_executor OR area IN_LIST areas_run_in_every_mode)
    weftcl_add_test(${name}.plain COMMAND ${target} ENVIRONMENT WEFTCL_EXECUTOR=plain)
  endif()
endforeach()

# Runs the tests of a program that match a pattern with an older CPU's instructions.
function(weftcl_add_level_test level name pattern)
  string(REPLACE "/" "_" target test_${name})
  weftcl_add_test(${name}.${level} COMMAND ${target} ${pattern} ENVIRONMENT WEFTCL_ISA=${level})
endfunction()

# x86-64-v2 has no masks, gathers, FMA or half conversions. Plain x86-64 cannot even round to an integer.
foreach(level x86-64 x86-64-v2 x86-64-v3)
  weftcl_add_level_test(${level} builtins/conversions *hal[fv]*)
  weftcl_add_level_test(${level} images/halves every_half_*)
  weftcl_add_level_test(${level} images/reading specialised_*)
  weftcl_add_level_test(${level} images/writing along_rows_*)
  weftcl_add_level_test(${level} kernels/barriers *)
  weftcl_add_level_test(${level} kernels/halves *)
  weftcl_add_level_test(${level} kernels/lanes *)
  weftcl_add_level_test(${level} kernels/lock_step *)
endforeach()
weftcl_add_level_test(x86-64 kernels/forgiveness casts_*)
weftcl_add_level_test(x86-64-v3 kernels/waiting *)
weftcl_add_level_test(x86-64 maths/halves operations_*)
weftcl_add_level_test(x86-64 maths/accuracy *exact)
weftcl_add_level_test(x86-64 builtins/real_atomics *)
weftcl_add_level_test(x86-64 builtins/sub_groups votes_*)
weftcl_add_level_test(x86-64-v2 builtins/sub_groups intel_*)
weftcl_add_level_test(x86-64-v2 maths/accuracy scalars_*)
weftcl_add_level_test(x86-64-v3 maths/accuracy vectors)

weftcl_add_test(runtime/opencl_3_1.check COMMAND test_runtime_opencl_3_1 ENVIRONMENT WEFTCL_CHECK=1)
weftcl_add_test(runtime/termination.check COMMAND test_runtime_termination ENVIRONMENT WEFTCL_CHECK=1)
weftcl_add_test(runtime/zeroed_memory.check COMMAND test_runtime_zeroed_memory ENVIRONMENT WEFTCL_CHECK=1)

file(GLOB pass_tests RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS passes/*.ll passes/*.cl)
foreach(name IN LISTS pass_tests)
  weftcl_add_test(${name}
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/support/run_lines.sh ${CMAKE_CURRENT_SOURCE_DIR}/${name}
    ENVIRONMENT PATH=${PROJECT_BINARY_DIR}/${WEFTCL_PRIVATE_DIR}:${LLVM_TOOLS_BINARY_DIR}:$ENV{PATH})
endforeach()

weftcl_add_test(project/example COMMAND find_edges edges.png)
weftcl_add_test(project/includes COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/project/includes.sh)
weftcl_add_test(project/links COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/project/links.sh)
weftcl_add_test(project/symbols COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/project/symbols.sh $<TARGET_FILE:weftcl>)
weftcl_add_test(project/install
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/project/install.sh ${PROJECT_BINARY_DIR} $<TARGET_FILE:find_edges>)
weftcl_add_test(project/mpi COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/project/mpi.sh
  ${PROJECT_BINARY_DIR}/examples/mpi_pi $<TARGET_FILE:test_guest_containers>)
set_tests_properties(project/example PROPERTIES PASS_REGULAR_EXPRESSION "Platform: +WeftCL\n.*pixels match")

# Debian's Python packages are installed for its own interpreter, which may not be the first on the PATH.
set(debian_python /usr/bin/python3 -B)
add_subdirectory(clients)
add_subdirectory(command)

weftcl_add_test(conformance/runner COMMAND ${debian_python} ${CMAKE_CURRENT_SOURCE_DIR}/conformance/runner_test.py)
weftcl_add_test(conformance/piglit
  COMMAND ${debian_python} -m conformance piglit api custom program program-build
          program-execute/[g-l]* program-execute-builtin/builtin-float-[ce]* --logs ${scratch}/conformance/piglit
  ENVIRONMENT PYTHONPATH=${PROJECT_SOURCE_DIR})
weftcl_add_test(bench/command COMMAND ${debian_python} ${CMAKE_CURRENT_SOURCE_DIR}/bench/bench_test.py
  ENVIRONMENT PYTHONPATH=${PROJECT_SOURCE_DIR})

if(WEFTCL_SANITIZER)
  add_subdirectory(sanitizers)
endif()
