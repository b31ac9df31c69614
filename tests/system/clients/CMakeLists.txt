# Registers the tests of third-party programs and libraries on WeftCL. conformance/programs.py lists them all; the quick
# ones run here, on an installed copy of the driver.
add_library(counting_loader MODULE opencv/counting_loader.c)
target_link_libraries(counting_loader PRIVATE OpenCL::OpenCL)
target_link_options(counting_loader PRIVATE LINKER:--no-as-needed)

foreach(name bindings boost_compute)
  add_executable(test_clients_${name} ${name}.cpp)
  target_link_libraries(test_clients_${name} PRIVATE OpenCL::OpenCL)
  target_compile_options(test_clients_${name} PRIVATE -O0 -Wno-deprecated-declarations)
endforeach()

set(installed ${scratch}/system/clients/installed)
weftcl_add_test(system/clients/install COMMAND ${CMAKE_COMMAND} --install ${PROJECT_BINARY_DIR} --prefix ${installed})
set_tests_properties(system/clients/install PROPERTIES FIXTURES_SETUP installed_copy)

foreach(cases clinfo LWJGL C++-bindings Boost.Compute OpenCV PyOpenCL clFFT/mixed_radices FFmpeg/[cp]* hashcat/md5
              clpeak/kernel-latency CLBlast/xdot)
  string(REGEX REPLACE "/.*" "" suite ${cases})
  weftcl_add_test(system/clients/${suite}
    COMMAND ${debian_python} -m conformance programs ${cases} --build ${PROJECT_BINARY_DIR}
            --logs ${scratch}/system/clients/${suite}
    ENVIRONMENT PYTHONPATH=${PROJECT_SOURCE_DIR} OCL_ICD_VENDORS=${installed}/etc/OpenCL/vendors)
  set_property(TEST system/clients/${suite} APPEND PROPERTY FIXTURES_REQUIRED installed_copy)
endforeach()

if(NOT EXISTS /usr/share/java/lwjgl.jar)
  # Debian 13 has no such package. CTest lists the test among those that did not run.
  set_tests_properties(system/clients/LWJGL PROPERTIES DISABLED ON)
endif()
