# Adds every folder under the given ones that has a CMakeLists.txt.
function(holdfast_add_parts)
  foreach(parent IN LISTS ARGN)
    file(GLOB lists CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${parent}/*/CMakeLists.txt)
    foreach(list IN LISTS lists)
      cmake_path(GET list PARENT_PATH folder)
      add_subdirectory(${folder})
    endforeach()
  endforeach()
endfunction()

function(holdfast_warnings target)
  # Designated initializers leave out fields on purpose.
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wconversion
    -Wno-sign-conversion -Wno-missing-field-initializers $<$<BOOL:${HOLDFAST_WERROR}>:-Werror>)
endfunction()

# holdfast_library(<name> [PUBLIC ...] [PRIVATE ...]) makes holdfast::<name> from src/ and include/.
function(holdfast_library name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cpp)
  add_library(holdfast_${name} STATIC ${sources})
  add_library(holdfast::${name} ALIAS holdfast_${name})
  target_include_directories(holdfast_${name} PUBLIC include PRIVATE src)
  target_link_libraries(holdfast_${name} ${ARGN})
  holdfast_warnings(holdfast_${name})
endfunction()

# holdfast_program(<name> <libraries>...) makes and installs bin/<name> from src/.
function(holdfast_program name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cpp)
  add_executable(${name} ${sources})
  target_include_directories(${name} PRIVATE src)
  target_link_libraries(${name} PRIVATE ${ARGN})
  holdfast_warnings(${name})
  install(TARGETS ${name})
endfunction()

# holdfast_embed_reference(<service>) gives holdfast-<service> its description, from api/.
function(holdfast_embed_reference service)
  set(tools ${PROJECT_SOURCE_DIR}/scripts/reference)
  file(GLOB inputs CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/api/*.yaml ${tools}/*.py ${tools}/*.css)
  add_custom_command(OUTPUT reference.cpp DEPENDS ${inputs}
    COMMAND Python3::Interpreter -B ${tools}/embed.py ${service} ${PROJECT_VERSION} reference.cpp)
  target_sources(holdfast-${service} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/reference.cpp)
endfunction()

# holdfast_test(<name> [SOURCES ...] [LIBRARIES ...] [TIMEOUT seconds]) makes bin/<name>_test, from
# tests/ by default. ctest runs the program whole, so that its cases share the servers it starts.
function(holdfast_test name)
  if(NOT BUILD_TESTING)
    return()
  endif()
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "TIMEOUT" "SOURCES;LIBRARIES")
  if(NOT arg_SOURCES)
    file(GLOB arg_SOURCES CONFIGURE_DEPENDS tests/*.cpp)
  endif()
  if(NOT arg_TIMEOUT)
    set(arg_TIMEOUT 300)
  endif()
  add_executable(${name}_test ${arg_SOURCES})
  target_link_libraries(${name}_test PRIVATE ${arg_LIBRARIES} GTest::gmock_main)
  holdfast_warnings(${name}_test)
  # Optimizing test bodies takes longer than running them.
  target_compile_options(${name}_test PRIVATE -O0)
  add_test(NAME ${name} COMMAND ${name}_test)
  set_tests_properties(${name} PROPERTIES TIMEOUT ${arg_TIMEOUT})
endfunction()
