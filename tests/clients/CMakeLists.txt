# Programs written elsewhere, as Debian ships them, running on the driver.
set(here ${CMAKE_CURRENT_SOURCE_DIR})

weftcl_add_test(clients/clinfo COMMAND ${here}/clinfo.sh)
weftcl_add_test(clients/pyopencl COMMAND ${debian_python} ${here}/pyopencl_test.py)
weftcl_add_test(clients/lwjgl
  COMMAND java -Djava.library.path=/usr/lib/jni -cp /usr/share/java/lwjgl.jar ${here}/LwjglTest.java)

add_library(counting_loader MODULE opencv/counting_loader.c)
target_link_libraries(counting_loader PRIVATE OpenCL::OpenCL)
target_link_options(counting_loader PRIVATE LINKER:--no-as-needed)
weftcl_add_test(clients/opencv COMMAND ${debian_python} ${here}/opencv/opencv_test.py
  ENVIRONMENT OPENCV_OPENCL_RUNTIME=$<TARGET_FILE:counting_loader> OPENCV_OPENCL_DEVICE=:CPU:0)

add_executable(test_clients_bindings bindings.cpp)
target_link_libraries(test_clients_bindings PRIVATE OpenCL::OpenCL)
target_compile_options(test_clients_bindings PRIVATE -O0)
weftcl_add_test(clients/bindings COMMAND test_clients_bindings)
