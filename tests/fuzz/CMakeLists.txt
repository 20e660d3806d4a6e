# Every build compiles the targets, so that they keep up with the code. Only `scripts/build fuzz`
# links them, and of the large libraries it compiles just the sources that they reach.
set(libs ${PROJECT_SOURCE_DIR}/libs)
file(GLOB includes ${libs}/*/include)
add_library(fuzz_settings INTERFACE)
target_include_directories(fuzz_settings INTERFACE ${includes} ${libs}/providers/src)
target_link_libraries(fuzz_settings INTERFACE Boost::json Boost::url)

file(GLOB targets CONFIGURE_DEPENDS *.cpp)
if(NOT CMAKE_CXX_FLAGS_RELEASE MATCHES "-fsanitize=fuzzer")
  add_library(fuzz_targets OBJECT ${targets})
  target_link_libraries(fuzz_targets PRIVATE fuzz_settings)
  target_compile_options(fuzz_targets PRIVATE -O0)
  holdfast_warnings(fuzz_targets)
  return()
endif()

set(parsers
  domain/src/money.cpp
  providers/src/api.cpp providers/src/fields.cpp providers/src/json.cpp providers/src/signatures.cpp
  providers/src/iamport/mapping.cpp providers/src/portone/mapping.cpp
  providers/src/stripe/mapping.cpp
  wire/src/input.cpp wire/src/paging.cpp wire/src/problem.cpp)
list(TRANSFORM parsers PREPEND ${libs}/)
add_library(fuzzed STATIC ${parsers})
target_link_libraries(fuzzed PUBLIC fuzz_settings holdfast::base holdfast::client)
target_link_options(fuzzed INTERFACE -fsanitize=fuzzer)

add_custom_target(fuzzers)
foreach(target IN LISTS targets)
  cmake_path(GET target STEM name)
  add_executable(fuzz_${name} ${target})
  target_link_libraries(fuzz_${name} PRIVATE fuzzed)
  add_dependencies(fuzzers fuzz_${name})
endforeach()
