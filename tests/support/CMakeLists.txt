holdfast_library(test_support)
set_source_files_properties(src/paths.cpp PROPERTIES COMPILE_DEFINITIONS
  "HOLDFAST_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\";HOLDFAST_BIN_DIR=\"${CMAKE_RUNTIME_OUTPUT_DIRECTORY}\"")

holdfast_test(support LIBRARIES holdfast::test_support)
