# What `cmake --install` writes.
install(TARGETS weftcl LIBRARY DESTINATION ${WEFTCL_LIBRARY_DIR})
install(DIRECTORY ${PROJECT_BINARY_DIR}/${WEFTCL_PRIVATE_DIR}/ DESTINATION ${WEFTCL_PRIVATE_DIR} USE_SOURCE_PERMISSIONS)
install(FILES tools/weftcl-gdb.py DESTINATION share/weftcl)
install(FILES LICENSE NOTICES.md DESTINATION share/doc/weftcl)

# The .icd file holds the library's final path, which `--prefix` can still change after configuring.
install(CODE "set(driver \"${WEFTCL_LIBRARY_DIR}/$<TARGET_FILE_NAME:weftcl>\")")
install(SCRIPT ${CMAKE_CURRENT_LIST_DIR}/register_icd.cmake)
install(SCRIPT ${CMAKE_CURRENT_LIST_DIR}/register_gdb_script.cmake)
