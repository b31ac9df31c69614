# Tests of what the project delivers: the examples, the driver's exported symbols, and an installed copy.
set(here ${CMAKE_CURRENT_SOURCE_DIR})
weftcl_add_test(system/project/example COMMAND find_edges edges.png)
set_tests_properties(system/project/example PROPERTIES PASS_REGULAR_EXPRESSION "Platform: +WeftCL\n.*pixels match")
weftcl_add_test(system/project/symbols COMMAND ${here}/symbols.sh $<TARGET_FILE:weftcl>)
weftcl_add_test(system/project/install COMMAND ${here}/install.sh ${PROJECT_BINARY_DIR} $<TARGET_FILE:find_edges>)
weftcl_add_test(system/project/mpi
  COMMAND ${here}/mpi.sh ${PROJECT_BINARY_DIR}/examples/mpi_pi $<TARGET_FILE:test_system_guest_containers>)
