foreach(suite chart secure_connections package)
  add_test(NAME ${suite} COMMAND ${PROJECT_SOURCE_DIR}/scripts/toolchain exec
    pytest --quiet ${CMAKE_CURRENT_SOURCE_DIR}/test_${suite}.py)
  set_tests_properties(${suite} PROPERTIES
    TIMEOUT 300 ENVIRONMENT STACK_BIN=${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
endforeach()
