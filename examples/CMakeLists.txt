# Builds the examples, which are ordinary OpenCL programs. mpi_pi is built only where MPI is installed.
add_executable(find_edges find_edges.c)
target_link_libraries(find_edges PRIVATE OpenCL::OpenCL stb m)

find_package(MPI QUIET COMPONENTS C)
if(MPI_C_FOUND)
  add_executable(mpi_pi mpi_pi.c)
  target_link_libraries(mpi_pi PRIVATE OpenCL::OpenCL MPI::MPI_C m)
endif()
