cmake_minimum_required(VERSION 3.25)
project(WeftCL VERSION 0.1.0 DESCRIPTION "OpenCL on the CPU's cores and vector lanes" LANGUAGES C CXX)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()
set(CMAKE_C_STANDARD 17)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

option(BUILD_TESTING "Build the tests and the example" ON)
find_package(LLVM 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22)
find_file(WEFTCL_LIBCLC nvptx64--.bc PATHS /usr/lib/clc /usr/share/clc ${LLVM_INSTALL_PREFIX}/share/clc REQUIRED)

add_compile_options(-Wall -Wextra -Werror)
add_compile_definitions(_GNU_SOURCE CL_TARGET_OPENCL_VERSION=300 WEFTCL_VERSION="${PROJECT_VERSION}")
include_directories(${PROJECT_SOURCE_DIR})

# The build tree has the installed tree's shape, so the driver finds its private files in one way.
set(WEFTCL_LIBRARY_DIR lib)
set(WEFTCL_PRIVATE_DIR ${WEFTCL_LIBRARY_DIR}/weftcl)

include(cmake/sanitizers.cmake)
add_subdirectory(device)
add_subdirectory(runtime)
add_subdirectory(icd)
add_subdirectory(compiler)
if(WEFTCL_SANITIZER)
  weftcl_borrow_private_files(weftcl-compiler)
  add_custom_target(weftcl-builtins)
else()
  add_subdirectory(builtins)
endif()
include(cmake/install.cmake)

# All that a program needs at run time.
add_custom_target(driver)
add_dependencies(driver weftcl weftcl-compiler weftcl-builtins)

if(BUILD_TESTING)
  enable_testing()
  find_package(OpenCL REQUIRED)
  add_subdirectory(examples)
  add_subdirectory(bench)
  add_subdirectory(tests)
endif()
