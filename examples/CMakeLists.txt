add_executable(find_edges find_edges.c)
target_link_libraries(find_edges PRIVATE OpenCL::OpenCL stb m)
